from hypothesis import given, settings
from hypothesis import strategies as st

from agents.understanding.slots import addresses, amounts, answers, clauses, hedges, options, orders, products
from agents.understanding.slots.quantities import find_quantity
from agents.understanding.slots.text import fold

PIECES = [
    "the",
    "mug",
    "杯子",
    "x",
    "2",
    "1.5",
    "#",
    "$",
    ",",
    ".",
    "\n",
    "十",
    "百万",
    "块",
    "个",
    "第",
    "st",
    "oak",
    "apt",
    "路",
    "市",
    "上海",
    "not",
    "blue",
    "size",
    "İ",
    "٣",
    "²",
    "'",
    "-",
    "L",
    "to",
    "zip",
]
messages = st.lists(st.sampled_from([*PIECES, " ", " ", " "]) | st.text(max_size=2), max_size=20).map("".join)
MUGS = [options.Variant("a", {"color": "blue", "size": "2"}), options.Variant("b", {"color": "", "size": "L"})]


@given(messages, messages)
@settings(derandomize=True, max_examples=200, deadline=None, database=None)
def test_any_text_is_read_without_error_and_spans_lie_inside_it(text, name):
    assert len(fold(text)) == len(text)
    mentions = products.find_products(text, [products.Product("mug", ("Mug", name))])
    spans = [*orders.find_orders(text, ["#22"]).spans, *addresses.address_spans(text), *(m.span for m in mentions)]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(clause in text for clause in clauses.split_clauses(text))
    assert all((find_quantity(text, mention) or 1) > 0 for mention in [None, *mentions])
    assert all(amount >= 0 for amount in amounts.find_amounts(text))
    assert MUGS[0] not in options.choose_variant(text, MUGS, MUGS[0]).variants
    assert answers.pick_choice(text, 2) in (None, 0, 1)
    assert addresses.find_address(text) != addresses.Address()
    assert hedges.find_hedge(text) in (None, *hedges.Hedge)
