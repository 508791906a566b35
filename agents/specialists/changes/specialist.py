"""The dialogue that leads from "I want to send this back" to a request that the customer has confirmed."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agents.product_search import match_products
from agents.specialists.base import Outcome, Specialist, Step, offer
from agents.specialists.changes.confirming import action_for, confirm, preview_of
from agents.specialists.changes.draft import GOALS, Goal, Halt, Pick, Work
from agents.specialists.changes.hearing import begin, catch_up, hear_answer, take_choice
from agents.specialists.changes.recognising import WHAT_IF, recognise
from agents.specialists.changes.where_to import settle_address
from agents.specialists.changes.which_items import settle_items
from agents.specialists.changes.which_order import settle_order
from agents.specialists.changes.which_variants import settle_variants
from agents.specialists.own_goods import changes_for
from agents.state import Turn
from agents.understanding.intents import WRITES, Intent
from agents.understanding.slots import cues
from agents.understanding.slots.answers import read_confirmation, withdraws_request
from agents.understanding.slots.hedges import Hedge, find_hedge
from tickets.approvals.wording import preview_card
from tickets.conversations.replies import Reply
from tickets.shop.actions import Action
from tickets.shop.errors import Refusal

_ABOUT_GOODS = {Goal.CANCEL, Goal.REFUND, Goal.SWAP}


class OrderChanges(Specialist):
    name = "order_changes"
    intents = {
        Intent.CANCEL_ORDER: gettext_lazy("Cancel an order"),
        Intent.REFUND: gettext_lazy("Return or refund"),
        Intent.EXCHANGE: gettext_lazy("Exchange an item"),
        Intent.CHANGE_ITEMS: gettext_lazy("Change items in an order"),
        Intent.CHANGE_ADDRESS: gettext_lazy("Change the delivery address"),
        Intent.PLACE_ORDER: gettext_lazy("Place an order"),
        WHAT_IF: "",
    }
    needs_customer = True

    def claim(self, turn: Turn, new: Step) -> str | None:
        return recognise(turn, new)

    def follows(self, turn: Turn, step: Step, new: Step) -> bool:
        if (
            "goal" not in step.memory
            or step.intent == WHAT_IF
            or (withdraws_request(new.text) and not _confirming(turn))
        ):
            return False
        if _confirming(turn) and _verdict(turn, step, new.text) is not None:
            return True
        if _confirming(turn) and cues.asks_the_amount(new.text):
            return True
        if find_hedge(new.text) in (Hedge.HYPOTHETICAL, Hedge.INQUIRY):
            return False
        work = begin(turn, replace(step, answer=new.text, then=[]), GOALS[step.intent])
        if _is_a_request_of_its_own(work, new):
            return False
        told = hear_answer(work, new.text)
        again = new.sure and GOALS.get(new.intent) is work.draft.goal
        # "Something quiet" is a poor answer to the open question, but no search of the catalogue.
        vague = new.intent == Intent.PRODUCT and not cues.is_question(new.text) and not match_products(new.text)
        return told or ((again or vague) and turn.ask is not None and turn.ask["slot"] != "intent")

    def handle(self, turn: Turn, step: Step) -> Outcome:
        if step.intent == WHAT_IF:
            return _what_if(turn, step)
        turn.progress(_("Looking up your order"))
        step.tools.append("look_up_orders")
        work = begin(turn, step, GOALS[step.intent])
        try:
            return _advance(work)
        except Halt as halt:
            return halt.outcome
        except Refusal as refusal:
            return Reply.of(str(refusal), _("Tell me what to change, or ask for a person."), ask=offer(Intent.HUMAN))
        finally:
            step.memory = work.draft.model_dump(mode="json", exclude_defaults=True)


def _confirming(turn: Turn) -> bool:
    return turn.ask is not None and turn.ask["slot"] == "confirm"


def _verdict(turn: Turn, step: Step, text: str) -> bool | None:
    assert turn.ask
    kind = (turn.ask["about"] or {}).get("kind", step.intent)
    refused = find_hedge(text) is Hedge.NEGATED and not cues.named_changes(text) and not cues.names_goods(text)
    return False if refused or withdraws_request(text) else read_confirmation(text, kind)


def _is_a_request_of_its_own(work: Work, new: Step) -> bool:
    """Whether the message turns to something else, rather than answering or correcting the request in hand."""
    draft, text = work.draft, new.text
    if new.intent not in WRITES and (cues.asks_when_or_where(text) or (new.sure and cues.is_question(text))):
        choosing = work.slot == "variant" and new.intent == Intent.PRODUCT
        return not (choosing or cues.proposes(text))
    goals = {GOALS[intent] for intent in cues.named_changes(text)}
    if not goals:
        return False
    if draft.goal in (Goal.BUY, Goal.ADDRESS) and goals <= {draft.goal, Goal.SWAP, Goal.ADDRESS}:
        return draft.goal is Goal.ADDRESS and new.sure and GOALS.get(new.intent) is Goal.SWAP
    if draft.goal not in goals and not (goals & _ABOUT_GOODS and draft.goal in _ABOUT_GOODS):
        return not (goals == {Goal.BUY} and work.slot in ("variant", "lines"))  # "I'll take the blue one."
    orders = work.book.numbered(work.book.numbers_in(text).known) or work.book.holding_most(text, work.book.orders)
    elsewhere = bool(draft.order and orders and work.order not in orders)
    return elsewhere and not cues.corrects(text) and (cues.adds_on(text) or draft.goal not in goals)


def _advance(work: Work) -> Outcome:
    step, verdict = work.step, None
    if work.slot == "confirm":
        verdict = step.choice == "yes" if step.choice else _verdict(work.turn, step, step.answer)
    if verdict is False:
        return _declined(work)
    if verdict is None and step.choice is not None:
        take_choice(work, step.choice)
    elif verdict is None and step.answer:
        step.failed = not hear_answer(work, step.answer) and work.slot not in ("confirm", "intent")
    return confirm(work, _fill(work), agreed=bool(verdict))


def _declined(work: Work) -> Reply:
    not_sent = _("All right, I have not sent it. If something was wrong, tell me what to change.")
    called_off = work.step.answer and read_confirmation(work.step.answer) is None
    if called_off or work.draft.goal is Goal.BUY or len(work.turn.dialogue["waiting"]) > 1:
        return Reply(not_sent)
    work.draft.declined = True
    named = work.book.numbered(work.book.numbers_in(work.words).known)
    changes = changes_for(named or work.book.orders, [work.step.intent])
    return Reply.of(not_sent, _("Or start again, step by step:"), ask=offer(*changes))


def _fill(work: Work) -> Action:
    """Halts at the first thing that has to be asked."""
    draft = work.draft
    if draft.goal is Goal.BUY:
        draft.picks = draft.picks or [Pick(wants=True)]
    else:
        settle_order(work)
        catch_up(work)
    if draft.goal in _ABOUT_GOODS:
        settle_items(work)
    settle_variants(work)
    return action_for(work, settle_address(work) if draft.goal in (Goal.ADDRESS, Goal.BUY) else None)


def _what_if(turn: Turn, step: Step) -> Outcome:
    """Say what a change would come to, and propose nothing."""
    intent = min(cues.named_changes(step.text))
    work = begin(turn, step, GOALS[intent])
    try:
        action = _fill(work)
        card = replace(preview_card(action, preview_of(work, action)), type="estimate")
    except (Halt, Refusal):
        return Step(Intent.FAQ, step.text)
    step.memory = work.draft.model_dump(mode="json", exclude_defaults=True)
    would = _("Nothing has been requested. If you did ask, and our team approved, it would come to this:")
    return Reply.of(would, card, ask=offer(intent))
