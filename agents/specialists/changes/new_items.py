"""Goods from the catalogue: for a new order, or to add to one that has not shipped."""

from agents.product_search import match_products
from agents.specialists.changes.draft import Pick, Work
from agents.specialists.changes.which_variants import apply_wish, hear_wish
from agents.specialists.order_book import product_key, products_in
from agents.understanding.slots import cues, edits
from agents.understanding.slots.addresses import address_spans
from agents.understanding.slots.options import words_about
from agents.understanding.slots.products import find_products
from agents.understanding.slots.quantities import find_quantity
from agents.understanding.slots.roles import Role
from agents.understanding.slots.text import blank
from tickets.shop.catalogue import variant_refs

MOST_UNITS = 10_000
# Of one request. The preview shows the customer what was taken in.
MOST_NEW_ITEMS = 20


def hear_purchase(work: Work, text: str) -> None:
    draft, text = work.draft, blank(text, address_spans(text))
    if work.slot == "variant" and any(pick.is_open and pick.products for pick in draft.picks):
        hear_wish(work, "", text)
    elif picks := _picks_in(work, text):
        named = {pk for pick in picks for pk in pick.products}
        same = [pick for pick in draft.picks if named.intersection(pick.products)]
        if len(same) == len(picks) == 1 and not cues.adds_on(text):
            _amend(work, same[0], text, find_quantity(text, match_products(text)[0].mention, alone=True))
        else:
            keep = cues.adds_on(text) or not cues.corrects(text)
            draft.picks = ([pick for pick in draft.picks if keep and pick.products] + picks)[:MOST_NEW_ITEMS]
    elif work.slot != "address":
        if not draft.picks:
            draft.picks = [_spoken_of(work, text)]
        _amend(work, draft.picks[-1], text, find_quantity(text))


def _amend(work: Work, pick: Pick, text: str, quantity: int | None) -> None:
    pick.quantity = min(quantity or pick.quantity, MOST_UNITS)
    apply_wish(work, pick, text)


def _spoken_of(work: Work, text: str) -> Pick:
    """Such as: "I'll take two" is of what was last looked at."""
    focus = {} if cues.names_goods(text) else work.turn.focus
    pick = Pick(wants=True, products=focus.get("products", []), fitting=focus.get("variants", []))
    if len(pick.fitting) == 1:
        pick.variant = pick.fitting[0]
    return pick


def _picks_in(work: Work, text: str) -> list[Pick]:
    matches = [match for match in match_products(text) if match.mention.role is not Role.KEPT][:MOST_NEW_ITEMS]
    picks: list[Pick] = []
    shares = words_about(text, [match.mention for match in matches], by_place=True)
    for place, match in enumerate(matches):
        pick = Pick(wants=True, products=[product.pk for product in match.products])
        quantity = find_quantity(text, match.mention, alone=len(matches) == 1)
        _amend(work, pick, shares.get(str(place), ""), quantity)
        if not any(other.products == pick.products and not (pick.fitting or quantity) for other in picks):
            picks.append(pick)
    return picks


def hear_additions(work: Work, text: str) -> str:
    """Take what "add a mug" adds, and return the rest of the text."""
    spans = edits.added_spans(text)
    for start, end in spans:
        if len(work.draft.picks) >= MOST_NEW_ITEMS:
            break
        picks = _picks_in(work, text[start:end]) or [Pick(wants=True, quantity=find_quantity(text[start:end]) or 1)]
        for pick in picks:
            _more_of_the_same(work, pick)
        work.draft.picks += picks
    return blank(text, spans)


def _more_of_the_same(work: Work, pick: Pick) -> None:
    """Such as: "Another lamp" is the lamp that is in the order, unless its options are given."""
    variants = [held.lines[0].variant for held in work.held.values()]
    alike = [variant for variant in variants if variant and variant.product_id in pick.products]
    if len(alike) == 1 and not pick.fitting and not pick.not_offered:
        pick.variant, pick.new_sku = alike[0].pk, variant_refs(alike)[alike[0].pk]


def hear_new_quantity(work: Work, text: str) -> bool:
    """Read "make it three mugs" as units to add or take off."""
    wanted = edits.new_quantity(text)
    if wanted is None or work.order.has_left or work.slot in ("variant", "lines"):
        return False
    keys = {key for mention in find_products(text, products_in([work.order])) for key in mention.keys}
    pool = [held for held in work.held.values() if not keys or product_key(held.lines[0]) in keys]
    if len(pool) != 1 or wanted == pool[0].quantity or not (variant := pool[0].lines[0].variant):
        return False
    more = wanted - pool[0].quantity
    added = Pick(wants=True, products=[variant.product_id], variant=variant.pk, quantity=more)
    work.draft.picks = [added if more > 0 else Pick(sku=pool[0].ref, quantity=-more)]
    return True


def without_replacement(text: str) -> str:
    """Hide the mug in "swap the lamp for a mug", which is wanted and not given up, even if the order has one."""
    wanted = edits.replacement_words(text)
    matches = match_products(wanted) if wanted else []
    if not matches or not edits.leads(wanted, matches[0].mention.span[0]):
        return text
    earlier = match_products(text[: text.rindex(wanted)])
    start, end = (text.rindex(wanted) + edge for edge in matches[0].mention.span)
    return blank(text, [(start, end)]) if earlier else text
