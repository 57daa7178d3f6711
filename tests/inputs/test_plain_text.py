from service.inputs.plain_text import unescaped


def test_a_reference_too_long_to_be_a_character_stands_for_an_unknown_one():
    assert unescaped(f"&lt;&#196;&#{'1' * 5000};&gt;") == "<Ä\ufffd>"
