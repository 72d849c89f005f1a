from adapters.reader.published import PIECES, require_published
from adapters.reader.windows import tokenizer_in


def test_a_long_turn_has_the_tokens_that_it_would_have_in_one_piece():
    tokenizer = tokenizer_in(require_published(None) / PIECES)
    text = "My sister's  café in Köln\n\nopens at 9:30, и это хорошо.   我住在北京。 " * 300
    tokens = [
        token
        for each in tokenizer.segments(text, 0, 0)
        for token in zip(each.ids[1:-1], each.places[1:-1], strict=True)
    ]
    written = [token for token in tokenizer._tokens(text, 0) if token[1][0] < token[1][1]]
    assert [token for token in tokens if token[1][0] < token[1][1]] == written
    assert [number for number, _ in tokens] == [number for number, _ in tokenizer._tokens(text, 0)]
