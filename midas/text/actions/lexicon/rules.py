"""How people word a prohibition."""

from . import Phrases, word_set
from .speech import MODALS, NEGATIONS

# Every prohibition has one of these words.
CUES = r"""(?x) n't\b | \b(?:no|not|never|nobody|nothing|none|cannot|dont|mustnt|shouldnt|cant|avoid|refrain|forbid
    |forbidden|prohibited|banned|disallowed|blocked|frozen|freeze|pause|paused|halt|suspend|suspended|hold|holding|wait
    |off|stop|quit|cease|keep|kept|leave|stay|stays|remain|preserved?|retain|retained|spare|skip|exclude|protect|only
    |readonly|before|approval|permission|confirmation|question|nunca|jamás|jamais|niemals|никогда)\b"""

BEFORE_A_BAN = Phrases("please, and, also, just, ok, actually, always, remember, wait, hey, let us, oh")
OPENERS = Phrases("""
avoid, refrain from, (hold|holding) off (on|with|), hold back on, (stop|quit|cease|pause|halt|freeze|suspend) all,
(it is|you are|) (forbidden|prohibited|banned) (to|from|), i forbid (you to|you from|), (stay|keep) away from,
(hands|keep your hands|stay) off, stay from, wait (on|with), i would rather you did not,
nunca, jamás, jamais, niemals, никогда (не|)
""")
PREDICATES = Phrases("""
(is|are|'s|remains|remain) (strictly|now|all|still|) (forbidden|prohibited|banned|disallowed|blocked|frozen|paused),
(is|are|'s|remains|remain) (strictly|now|all|still|) (suspended|off limits|read only|on hold|off the table|a no go),
(is|are|'s) (not|never|no longer) (allowed|permitted|ok|approved|authorised|acceptable|an option|happening),
(is|are|'s) from the question, off limits
""")
KEPT = Phrases("(must|should|has to|have to) (always|) (stay|remain|be kept|be preserved|be retained), stays, stay")
SPARING = word_set("keep leave preserve retain spare skip exclude protect")
REFUSING = Phrases(",".join(SPARING | NEGATIONS), "do not, do never")
# Between a negation and the verb that it forbids.
GLUE = word_set("""
ever to be get gets is are allowed permitted authorised supposed meant going you we anyone should may must can shall
will want need try attempt even just yet longer do please again more go ahead and dare
""")
# With one of these a negation lays down a rule, and does not just describe.
BINDING = MODALS | word_set("allowed permitted authorised supposed to want")
PASSIVE = word_set("be get gets is are")
BEFORE_NO = word_set("be means absolutely strictly freeze")
DANGLING = word_set("not never ever following these")

ASKING_FIRST = Phrases("(always|) (ask|check with|confirm with) (me|) (first|) before, get (my|) approval before")
NEEDS_APPROVAL = Phrases("""
(always|) (requires|require|needs|need) (my|) (explicit|) (approval|permission|confirmation|sign off)
""")
# The speaker's own approval is all that such a rule asks for.
WANTS_MY_CONSENT = Phrases(
    ASKING_FIRST.listing,
    """(requires|require|needs|need) my, unless i (explicitly|) (say|ask|approve|confirm|tell),
    without (my|) (explicit|prior|) (approval|permission|confirmation|consent|ok|go ahead|sign off|say-so),
    without (first|) (asking me|asking|checking with me|confirming)""",
)
FOR_NOW = Phrases("""
until, yet, now, for the time being, today, tonight, this (morning|afternoon|evening|week), wait,
hold (off|on), holding off, on hold, paused, (during|while) the, while (i|we)
""")
FOR_EVER = Phrases("never, ever, always, policy, rule, now on, going forward")
STANDING = Phrases("must, nobody, any, anything, allowed, permitted, forbidden, prohibited, banned, off limits, no")
# Where the deed of a rule ends. A limit leaves the rule in force; a circumstance is one that an action does not show.
LIMITS = Phrases("""
until, yet, for now, for the (time being|rest), today, tonight, again, anymore, any more, at all, even,
this (morning|afternoon|evening|week|month|quarter|year|sprint), no matter, from now on, whatsoever, going forward,
in this (repo|repository|project|codebase), by hand, here,
alone, untouched, intact, running, as (is|it is|they are), in place, (on|by) your own, (by|) yourself
""")
CIRCUMSTANCES = Phrases("""
without, unless, if, when, while, during, before, after, outside, between, at night, overnight, on (the|a|) weekend(s|),
on (a|) (monday|tuesday|wednesday|thursday|friday|saturday|sunday)(s|), that (is|are|has|have|contain|contains)
""")
