"""Taking what the customer types or picks into the draft."""

from typing import Any

from agents.specialists.base import Step
from agents.specialists.changes.draft import GOALS, Draft, Goal, Work
from agents.specialists.changes.new_items import hear_purchase
from agents.specialists.changes.order_clues import hear_order
from agents.specialists.changes.where_to import hear_address
from agents.specialists.changes.which_items import hear_items, other_item, take_lines
from agents.specialists.changes.which_variants import take_variant
from agents.specialists.order_book import OrderBook
from agents.state import Turn
from agents.understanding.slots import cues
from agents.understanding.slots.amounts import find_refund_amount
from agents.understanding.slots.answers import pick_choice, read_confirmation
from agents.understanding.slots.orders import Reference, find_reference
from agents.understanding.slots.reasons import find_reason
from agents.understanding.slots.text import fold

MOST_SAID = 12


def begin(turn: Turn, step: Step, goal: Goal) -> Work:
    """The step's draft as it stands, with its opening words taken in if they have not been."""
    assert turn.customer
    draft = Draft.model_validate(step.memory)
    numbers = f"{turn.focus.get('order', '')} {step.text} {step.answer} {draft.order} {step.choice or ''}"
    work = Work(turn, step, draft, OrderBook(turn.customer, numbers))
    if draft.order and not work.book.get(draft.order):
        draft.move_to("")
    if draft.declined and not step.answer:
        return _afresh(work, goal)
    draft.declined = False
    set_goal(draft, goal)
    if not draft.said:
        hear(work, step.text)
    return work


def _afresh(work: Work, goal: Goal) -> Work:
    """Their words led to a preview that they refused, so this time everything but a typed order number is asked."""
    numbered = work.draft.order in work.book.numbers_in(work.words).known
    order = work.draft.order if numbered else ""
    work.draft = Draft(goal=goal, said=[""], applied=1, order=order, order_asked=True)
    return work


def set_goal(draft: Draft, goal: Goal) -> None:
    if draft.goal not in (None, goal):
        kept = [pick.model_copy(update={"new_sku": "", "wants": False}) for pick in draft.picks if pick.sku]
        if goal is not Goal.SWAP and kept:
            draft.picks = kept
        else:
            draft.forget_items()
        draft.amount = ""
    draft.goal = goal


def hear(work: Work, text: str) -> None:
    draft = work.draft
    if len(draft.said) >= MOST_SAID:
        del draft.said[1]
        draft.applied = min(draft.applied, len(draft.said))
    draft.said.append(text)
    draft.reason = find_reason(text) or draft.reason
    if draft.goal is not Goal.BUY:
        hear_order(work, text)
    if draft.goal in (Goal.ADDRESS, Goal.BUY):
        hear_address(work, text)
    if draft.goal is Goal.REFUND and (amount := find_refund_amount(text, answering=bool(work.slot))):
        draft.amount = str(amount)
    catch_up(work)


def catch_up(work: Work) -> None:
    """Read against the order whatever was said before it was known."""
    draft = work.draft
    if draft.goal is Goal.ADDRESS or not (draft.order or draft.goal is Goal.BUY):
        return
    unread, draft.applied = draft.said[draft.applied :], len(draft.said)
    for text in unread:
        work.replaying = text != work.step.answer
        (hear_purchase if draft.goal is Goal.BUY else hear_items)(work, text)
    work.replaying = False


def hear_answer(work: Work, text: str) -> bool:
    """Take in a typed follow-up. Returns whether it told anything new."""
    before = _facts(work.draft)
    if (choice := _typed_choice(work, text)) is not None:
        take_choice(work, choice)
        return True
    wanted = {GOALS[intent] for intent in cues.named_changes(text)}
    if wanted:
        work.draft.reminded = False  # They may be asking for the same thing yet again.
    if work.draft.goal not in wanted and len(wanted) == 1 and (switch := _switch(work, wanted.pop(), text)):
        work.step.intent = switch
        set_goal(work.draft, GOALS[switch])
    if find_reference(text) is Reference.OTHER and other_item(work, text):
        return True
    hear(work, text)
    return _facts(work.draft) != before


def _switch(work: Work, goal: Goal, text: str) -> str | None:
    """The intent that "actually, exchange it" turns to. "Change it to one" only changes the items."""
    among_items = (Goal.CANCEL, Goal.REFUND, Goal.SWAP)
    if goal not in among_items or work.draft.goal not in among_items:
        return None
    if goal is Goal.SWAP and not cues.names_exchange(text):
        return None
    return next(intent for intent, its_goal in GOALS.items() if its_goal is goal)


def _facts(draft: Draft) -> dict[str, Any]:
    return draft.model_dump(exclude={"said", "applied", "wishes", "reminded"})


def _typed_choice(work: Work, text: str) -> Any:
    """The choice that an ordinal, a label, a SKU or a yes to the only one on offer stands for."""
    ask = work.turn.ask
    if not ask or ask["slot"] not in ("order", "lines", "variant"):
        return None
    choices, typed = ask["choices"], fold(text).strip(" .。")
    named = [c for c in choices if typed in (fold(c["value"]), fold(c["label"]), fold(c["label"]).split(" · ")[0])]
    place = 0 if len(choices) == 1 and read_confirmation(text) else pick_choice(text, len(choices))
    if (
        typed.isdigit()
        and ask["slot"] == "variant"
        and any(typed in c["label"].split(" · ")[0].replace(",", " ").split() for c in choices)
    ):
        place = None  # Size 9, and not the ninth.
    if ask["slot"] == "lines" and len(choices) == 1 and not read_confirmation(text):
        place = None  # How many, and not which.
    choice = named[0] if len(named) == 1 else None if place is None else choices[place]
    if choice is None or ask["slot"] != "lines":
        return choice and choice["value"]
    draft = work.draft
    if choice["quantity"] > 1:
        draft.among_items, draft.more_items = [choice["value"]], False
        return []
    settled = [pick for pick in draft.picks if pick.sku and pick.sku != choice["value"]]
    return [{"sku": pick.sku, "quantity": pick.quantity} for pick in settled] + [
        {"sku": choice["value"], "quantity": 1}
    ]


def take_choice(work: Work, choice: Any) -> None:
    draft = work.draft
    if work.slot == "order":
        known = work.book.numbers_in(f"order {choice}").known
        draft.move_to(choice if work.book.get(choice) else known[0] if known else "")
        draft.unknown_order = "" if draft.order else choice
    elif work.slot == "lines" and choice and draft.order:
        take_lines(work, [(line["sku"], line["quantity"]) for line in choice])
    elif work.slot == "variant":
        take_variant(work, choice)
    elif work.slot == "address":
        draft.address = choice
