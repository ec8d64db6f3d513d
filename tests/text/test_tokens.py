from hypothesis import given
from hypothesis import strategies as st

from cedl_core.text.languages import Language
from cedl_core.text.tokens import TOKEN, tokenise


@given(st.text("aBdlé1 .,;:)(?!'-+#\u00a0", max_size=20))
def test_the_short_cuts_split_a_text_as_the_pattern_does(text):
    wanted = [token for piece in text.split() for token in TOKEN.findall(piece)]
    assert tokenise([text], Language("en")).spell(slice(-1)) == wanted
