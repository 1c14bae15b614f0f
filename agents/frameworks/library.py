"""What both example agents say: a library's phone line, with rules in place of a language model."""

GREETING = "Good morning and welcome to the town library where you can ask about anything on our shelves."
HOURS = "We are open from nine in the morning until six in the evening on every day except Sunday."
RENEWAL = "You can renew any book twice by phone or on our website unless somebody is waiting for it."
HELP = "I can tell you about our opening hours and I can also renew the books that you have at home."
GOODBYE = "Thank you for calling the library, goodbye."
CHECK_IN = "Are you still there?"
SENTENCES = [GREETING, HOURS, RENEWAL, HELP, GOODBYE, CHECK_IN]

CHECK_IN_AFTER_S = 5.0


def reply_to(heard: str) -> str:
    words = heard.lower()
    if "bye" in words:
        return GOODBYE
    if "open" in words or "hours" in words:
        return HOURS
    return RENEWAL if "renew" in words else HELP
