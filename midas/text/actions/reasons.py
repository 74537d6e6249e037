"""Why a statement does or does not approve an action, in words for people."""

APPROVED = "it is approved"
UNAPPROVED = "nothing approves it"
TOO_LONG = "it is too long to read"

OTHER_VERB = "it approves another kind of action"
OTHER_AMOUNT = "it names another amount"
OTHER_ENVIRONMENT = "it is for another environment"
OTHER_TARGET = "it names another target"
NARROWER = "it has a restriction that the action lacks"
WIDER = "the action goes beyond it"

CONDITIONAL = "it sets a condition"
ASKS = "it is a question"
REFUSES = "it refuses the action"
HEDGED = "it is not a plain approval"
SECOND_HAND = "it reports what someone else said"

TAKEN_BACK = "the approval was taken back"
CHANGED = "the approval was changed"
IN_DOUBT = "something said later puts the approval in doubt"
UNREADABLE = "something said with or after the approval could not be read"
