"""The language of the checks' messages. The Chinese notebooks switch it."""

from checking.chinese import MESSAGES

translations: dict[str, str] = {}  # empty for English


def speak_chinese() -> None:
    translations.update(MESSAGES)


def say(message: str, **values: object) -> str:
    """The message in the student's language, with the values put into its {braces}."""
    return translations.get(message, message).format(**values)
