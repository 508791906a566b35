import pytest

from agents.understanding.concepts import concepts
from agents.understanding.ngrams import ngrams


@pytest.mark.parametrize(
    ("one", "other"),
    [("退款啥时候到账", "退钱何时到帐"), ("优惠券为什么没法用", "优惠卷为啥无法用"), ("修改地址", "变更地止")],
)
def test_synonyms_and_common_slips_fall_in_the_same_classes(one, other):
    assert concepts(one) == concepts(other) != []


@pytest.mark.parametrize(
    ("word", "concept"),
    [("退款", "@money_back"), ("退差价", "@price_match"), ("漏发", "@misdelivery"), ("修改", "@change")],
)
def test_word_is_not_read_as_a_shorter_one_inside_it(word, concept):
    assert concepts(word) == [concept]


def test_classes_pair_up_at_any_distance_and_in_any_order():
    assert "@invoice@when" in ngrams("发票我们财务那边一直在问到底啥时候开").keys() & ngrams("何时给发票").keys()
