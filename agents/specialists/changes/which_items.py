"""Which of an order's items a request is about, and how many."""

import re

from django.utils.translation import gettext as _

from agents.specialists.changes.draft import Goal, Pick, Work
from agents.specialists.changes.new_items import hear_additions, hear_new_quantity, without_replacement
from agents.specialists.changes.repeats import ask_unless_waiting
from agents.specialists.changes.which_variants import hear_wish, wish_for
from agents.specialists.order_book import pointed_at, product_key, products_in
from agents.understanding.slots import cues, edits
from agents.understanding.slots.options import words_about
from agents.understanding.slots.products import Mention, find_products, wants_everything
from agents.understanding.slots.quantities import find_quantity
from agents.understanding.slots.reasons import Reason
from agents.understanding.slots.roles import Role
from agents.understanding.slots.text import blank, fold
from tickets.conversations.replies import Ask, Choice, Reply
from tickets.shop.orders import Holding


def hear_items(work: Work, text: str) -> None:
    draft = work.draft
    text = blank(text, work.book.numbers_in(text).spans)
    if draft.goal is Goal.SWAP:
        if hear_new_quantity(work, text):
            return
        text = hear_additions(work, text)
    own_words = without_replacement(text) if draft.goal is Goal.SWAP else text
    mentions = find_products(own_words, products_in([work.order]))
    targets = [mention for mention in mentions if mention.role is Role.TARGET]
    kept = [held for mention in mentions if mention.role is Role.KEPT for held in _holdings_of(work, mention)]
    open_variant = work.slot == "variant" and not cues.corrects(text)
    if not targets and open_variant:
        hear_wish(work, "", text)
    elif not draft.among_items and _means_everything(work, text, mentions):
        _note_wishes(work, text, mentions)
        _set_picks(work, [pick_of(work, held, held.quantity) for held in work.held.values() if held not in kept])
    elif targets:
        _take_targets(work, text, mentions, keep_others=open_variant or cues.adds_on(text) or bool(draft.among_items))
    elif kept:
        draft.picks = [pick for pick in draft.picks if pick.sku not in [held.ref for held in kept]]
    else:
        _take_unnamed(work, text)


def _means_everything(work: Work, text: str, mentions: list[Mention]) -> bool:
    goal, named = work.draft.goal, any(mention.role is Role.TARGET for mention in mentions)
    if goal is Goal.SWAP and (named or work.draft.picks) and not edits.counts_items(text):
        return False
    if wants_everything(text, mentions):
        return not _both_of_one(work, text)
    if goal is Goal.CANCEL:
        return edits.names_whole_order(text)
    # With a refund already waiting, "refund my order" is more likely a reminder of it than a request for all the rest.
    loose = named or work.draft.amount or "refund" in work.book.waiting_kinds.get(work.draft.order, ())
    return goal is Goal.REFUND and not loose and edits.names_whole_order(text)


def _both_of_one(work: Work, text: str) -> bool:
    """Whether "both" speaks of the two units of the item in hand, and not of the whole order."""
    picked = {pick.sku for pick in work.draft.picks}
    two_units = len(picked) == 1 and work.held[picked.pop()].quantity == 2 if picked <= work.held.keys() else False
    return two_units and find_quantity(text) == 2


def _holdings_of(work: Work, mention: Mention) -> list[Holding]:
    return [held for held in work.held.values() if product_key(held.lines[0]) in mention.keys]


def _note_wishes(work: Work, text: str, mentions: list[Mention]) -> None:
    if work.draft.goal is Goal.SWAP:
        for key, words in (words_about(text, mentions) or {"": text}).items():
            hear_wish(work, key, words)


def _take_targets(work: Work, text: str, mentions: list[Mention], *, keep_others: bool) -> None:
    draft = work.draft
    _note_wishes(work, text, mentions)
    if work.slot == "variant" and all(_is_picked(work, m) for m in mentions if m.role is Role.TARGET):
        return
    # Each mention gets its own words, so that "the blue shirt and the red shirt" are two things.
    shares = words_about(text, mentions, by_place=True)
    groups: dict[tuple[str, ...], list[tuple[Mention, str]]] = {}
    for place, words in shares.items():
        groups.setdefault(mentions[int(place)].keys, []).append((mentions[int(place)], words))
    picks: list[Pick] = []
    unclear: list[Holding] = []
    for group in groups.values():
        pool, count = _described(work, text, group, alone=len(groups) == 1)
        if count is not None and count >= sum(held.quantity for held in pool):
            picks += [pick_of(work, held, held.quantity, group[0][1]) for held in pool]
        elif count is not None and len(pool) == 1:
            picks.append(pick_of(work, pool[0], count, group[0][1]))
        else:
            unclear += pool
    if work.slot == "confirm" and draft.goal is Goal.SWAP and not unclear and not cues.says_only(text):
        known = {pick.sku for pick in draft.picks}
        if all(pick.sku in known for pick in picks):
            return
    _set_picks(work, picks, keep_others=keep_others)
    settled = {pick.sku for pick in picks}
    draft.among_items = list(dict.fromkeys(held.ref for held in unclear if held.ref not in settled))
    draft.more_items = edits.counts_items(text) > sum(p.quantity for p in draft.picks) + len(draft.among_items)


def _is_picked(work: Work, mention: Mention) -> bool:
    return any(pick.sku == held.ref for held in _holdings_of(work, mention) for pick in work.draft.picks)


def _described(
    work: Work, text: str, group: list[tuple[Mention, str]], *, alone: bool
) -> tuple[list[Holding], int | None]:
    """The holdings that the mentions of one product may mean, and how many units, if that is clear."""
    every, swapping = _holdings_of(work, group[0][0]), work.draft.goal is Goal.SWAP and work.slot != "lines"
    singled = [found for _m, words in group if len(found := pointed_at(words, every, swapping=swapping)) == 1]
    pool = [held for held in every if [held] in singled] or every
    units = sum(held.quantity for held in pool)
    counts = [count for mention, _words in group if (count := find_quantity(text, mention, alone))]
    if units == 1 or (singled and units == len(pool)):
        return pool, units
    if cues.keeps_some(text) and max(counts, default=units) >= units:
        return pool, units - 1 if units == 2 else None
    if len(pool) > 1 and cues.singles_one_out(text) and not cues.says_all(text) and not cues.says_another(text):
        return pool, None  # "I got two watches and want the silver one in gold."
    if counts:
        return pool, counts[-1]
    typed = fold(text[slice(*group[0][0].span)])
    plural = typed.endswith("s") and not any(held.lines[0].name.lower().endswith("s") for held in pool)
    called_off = work.draft.goal is Goal.CANCEL and len(pool) == 1
    return pool, units if plural or called_off or cues.says_all(group[0][1]) else None


def _take_unnamed(work: Work, text: str) -> None:
    """Words that name no product: "the blue one", "just one", "in large"."""
    draft, held = work.draft, work.held
    picked = [held[ref] for ref in dict.fromkeys(pick.sku for pick in draft.picks) if ref in held]
    pool = [held[ref] for ref in draft.among_items if ref in held] or picked or list(held.values())
    choosing = bool(draft.among_items) or not picked
    if draft.goal is Goal.SWAP and work.slot != "lines":
        hear_wish(work, "", text)
    if work.slot == "lines" and cues.says_all(text):
        _set_picks(work, [pick_of(work, one, one.quantity) for one in pool], keep_others=True)
        return
    if choosing or draft.goal is not Goal.SWAP:
        among = pool if choosing else list(held.values())
        found = pointed_at(text, among, swapping=draft.goal is Goal.SWAP and work.slot != "lines")
        if len(found) == 1 < len(among) and found[0].lines[0].options:
            pool = found
        elif len(pool) > 1:
            return
    count = find_quantity(text) if len(pool) == 1 else None
    if count or (len(pool) == 1 and pool[0].quantity == 1 and pool != picked):
        quantity = min(count or 1, pool[0].quantity)
        _set_picks(work, [pick_of(work, pool[0], quantity)], keep_others=bool(draft.among_items))
    elif len(pool) == 1 and choosing:
        draft.among_items = [pool[0].ref]


def _set_picks(work: Work, picks: list[Pick], *, keep_others: bool = False) -> None:
    draft, named = work.draft, {pick.sku for pick in picks}
    others = [pick for pick in draft.picks if not pick.sku or (keep_others and pick.sku not in named)]
    draft.picks, draft.among_items, draft.more_items = others + picks, [], False


def pick_of(work: Work, held: Holding, quantity: int, words: str = "") -> Pick:
    pick = Pick(sku=held.ref, quantity=quantity)
    if work.draft.goal is Goal.SWAP and not cues.takes_off(words or work.words):
        wish_for(work, pick, held)
    return pick


def take_lines(work: Work, lines: list[tuple[str, int]]) -> None:
    """What was picked from the offered lines. It stands in for all that the words had settled."""
    held, counts = work.held, dict.fromkeys((sku for sku, _count in lines), 0)
    for sku, count in lines:
        counts[sku] += count
    work.step.failed = not counts.keys() <= held.keys()
    if not work.step.failed:
        _set_picks(work, [pick_of(work, held[sku], count) for sku, count in counts.items()])


def other_item(work: Work, text: str) -> bool:
    """Read "no, the other one" as the other item, where there is just one that it can be."""
    draft, held = work.draft, work.held
    if len(draft.picks) != 1 or draft.picks[0].sku not in held or re.search(r"order|单", fold(text)):
        return False
    this = held[draft.picks[0].sku]
    others = [one for one in held.values() if one.ref != this.ref]
    alike = [one for one in others if product_key(one.lines[0]) == product_key(this.lines[0])]
    elsewhere = len(work.book.holding_most(work.words, work.book.orders)) > 1
    if not alike and (elsewhere or not others):
        return False
    draft.picks, draft.among_items = [], [one.ref for one in alike or others]
    return True


def settle_items(work: Work) -> None:
    draft, held = work.draft, work.held
    draft.picks = [pick for pick in draft.picks if not pick.sku or pick.sku in held]
    pool = [held[ref] for ref in draft.among_items if ref in held]
    if not pool and not draft.more_items and (draft.picks or draft.amount):
        return
    if not pool and not draft.picks and _whole_order_is_meant(work):
        _set_picks(work, [pick_of(work, one, one.quantity) for one in held.values()])
        return
    pool = pool if pool and not draft.more_items else list(held.values())
    if len(pool) == 1 and pool[0].quantity == 1:
        _set_picks(work, [pick_of(work, pool[0], 1)], keep_others=True)
        return
    offered = {pick.sku: held[pick.sku] for pick in draft.picks if pick.sku} | {one.ref: one for one in pool}
    ask = Ask("lines", [Choice(ref, str(one), one.quantity) for ref, one in offered.items()])
    ask_unless_waiting(work, [work.order], Reply(_question(work, list(offered.values())), ask))


def _whole_order_is_meant(work: Work) -> bool:
    draft = work.draft
    if draft.goal is Goal.SWAP or cues.speaks_of_part(work.words):
        return False
    never_came = draft.reason is Reason.MISSING and cues.never_came(work.words)
    return draft.everything or draft.goal is Goal.CANCEL or not work.order.has_left or never_came


def _question(work: Work, offered: list[Holding]) -> str:
    about = {"order": work.order, "item": offered[0], "count": offered[0].quantity}
    if len(offered) == 1:
        return _("Order %(order)s has %(count)s × %(item)s. How many is this about?") % about
    if work.draft.goal is Goal.SWAP:
        return _("Which items in order %(order)s would you like to change?") % about
    if work.draft.goal is Goal.CANCEL:
        return _("Which items in order %(order)s would you like to cancel?") % about
    return _("Which items in order %(order)s would you like refunded?") % about
