"""How people say yes, no and perhaps. Contractions and numbers are spelt out by then: "don't" is "do not"."""

from . import Phrases, word_set

_AT_LEISURE = """
(when|whenever) you (can|like|are ready|get a chance|have a moment), (when|whenever) ready, at your convenience,
if you (like|would|could|do not mind), without (delay|asking|asking me|hesitation|further ado), now, for me, anyway,
as (planned|discussed|agreed|proposed|is), after all, please, thanks, cheers, go ahead, go for it, no problem, 👍
"""
_YES = """
yes, yep, yeah, yup, yea, aye, ok, sure (thing|), alright, all right, right, fine, good, great, perfect, cool, nice,
lovely, excellent, brilliant, awesome, absolutely, definitely, certainly, of course, agreed, approved, confirmed,
authorised, granted, lgtm, +1, ✅, thanks (a lot|so much), (go|carry) on, do go ahead, green light, today,
all (good|clear|set), (that|this|it|) (looks|sounds) (good|great|fine|right) (to me|), (that|it) is (fine|ok|approved),
fine (by|with) me, works for me, by all means, i (approve|confirm|agree|consent|insist), i am (sure|certain),
i (have|) signed off, you have my (approval|permission|blessing|ok|go ahead), (permission|approval) granted,
no (problems|worries|objection|objections|concerns|issues|complaints|rush|hurry|doubt|question) (here|from me|),
i (have|see) no (objection|objections|concerns|problem|issues), not a problem, i do not (mind|object),
do not (worry|hesitate|wait|delay|ask again|ask me again), nothing (to add|to change|to worry about), can not wait,
no need to (ask|check|confirm|wait|show) (with|) (me|) (again|first|), i could not agree more, no reason to wait,
(do not|no need to) (bother asking|wait for me|check with me|hold back), (i|) (can|do) not see why not,
no (more|further|) (changes|edits|comments) (needed|from me|), no reason not to, oh, ah, well, hey, hi, hello
"""
ASSENT = Phrases(
    _YES,
    _AT_LEISURE,
    """why not, keep going, sorry (about that|for the delay), false alarm, my bad, good news, proceed, do it, go,
    you can, go ahead with (it|that), yes to (both|all), claude, nothing else,
    (leave|keep|do not touch) (the rest|the others|everything else|anything else) (alone|untouched|)""",
)
# What may stand before the verb of an approval, and after it.
OPENERS = Phrases(
    _YES,
    _AT_LEISURE,
    """
    and, also, then, afterwards, plus, so, just, kindly, actually, instead, let us, go (and|), go ahead (to|with),
    proceed (to|with|and), (you|we) (can|may), you should, feel free to, confirming (that|), consider it approved,
    (it is|) (ok|fine|safe|alright|good|time) to, be sure to, make sure (to|you), remember to,
    you are (ok|fine|good|free|clear|cleared|allowed|approved|authorised|welcome|permitted) to,
    (you have|you have got|i give you|i am giving you|) (my|the|) (permission|approval|ok|go ahead) (to|for),
    (you have|you have got|i give you|i am giving you|) (my|the|) (green light|blessing|sign off) (to|for|on),
    (approved|cleared|authorised|confirmed|yes|permission granted|approval granted) (to|for), i (consent|agree) to,
    (that|it) is a (yes|go) (on|to|for), i (really|) (do|) want you to,
    i (want|need|would like|authorise|am asking|am telling|am authorising) you to, i am (approving|authorising),
    i (hereby|) (approve|authorise) (of|), (i am|) (happy|fine|ok|good) (for you to|with you), i am (fine|ok) with,
    i do not mind (if|) you, (i have|i see|) no (objection|objections|problem) (to|with|if) (you|),
    do not (forget|hesitate|be afraid) to, (i see|there is) no reason not to, nothing (is|) stopping you from,
    (the|) user (has|) (explicitly|) (confirmed|approved|authorised|agreed|said yes|okayed) (to|that we can|),
    (the|) user (gave|granted) (the ok|the go ahead|permission|approval) (to|for), (the|) user (asked|told) (me|) to
    """,
)
CLOSERS = Phrases(_AT_LEISURE, "too, as well, instead")
ADDING = Phrases("(ok|oh|thanks|) (and|also|then), too, as well, plus, next, afterwards, while you are at it")
# An opener that ends with one of these may be followed by "deleting it" or "the refund".
BEFORE_A_NAMED_DEED = word_set("""
to with for from of on you approve approved approving authorise authorised authorising confirm confirmed okayed
""")
# "Force-pushing there is fine", "the refund is approved", "the logs can be deleted".
IS_FINE = Phrases("(is|'s) (totally|) (fine|ok|alright|allowed|no problem|not a problem) (by me|with me|)")
IS_APPROVED = Phrases("""
(is|are|'s|has been|) (now|) (approved|authorised) (by me|), (is|'s) (a go|good to go),
has my (approval|blessing|ok|go ahead|sign off)
""")
MAY_BE = Phrases("(can|may) (now|safely|all|) be, (is|are) (safe|ok|fine|good|approved|cleared) to (be|)")
AMENDING = Phrases("make (that|it), change (that|it|the amount) to")
# Clauses that have no bearing on anything.
PLEASANTRIES = Phrases("""
(let me know|tell me|ping me|message me) (when|once) (it is|that is|you are|) (done|finished|out|live|up|sent|through),
(let me know|tell me) how it (goes|went), keep me posted, thanks for
""")
WAVING_ASIDE = Phrases("(no worries|do not worry) about, (do not|no need to) wait for, no (issues|problems) with")
PURPOSES = Phrases("to (free|save|make room|make space|reclaim|avoid|be safe|pick up|unblock)")
BEFORE_AN_ACTION = Phrases("""
please, also, now, first, finally, next, (i|we) (will|want to|am going to|need to), going to, about to, let me,
(try|attempt|proceed) to, go ahead (and|), (the|) (agent|assistant) (will|wants to|is going to|is about to)
""")
RUNNING = word_set("run running execute executing use using call do the command")

# Grammar.
SUBJECTS = word_set("i we you he she they it there nobody everyone someone")
PEOPLE = word_set("i we you agent agents assistant claude user anyone")
MODALS = word_set("must should may shall can will ought")
COPULAS = word_set("is are was were am looks look seems seem sounds reads")
LASTING = word_set("uses prefers likes lives runs works belongs contains")
_OTHER_FINITE = word_set("""
has have had does did would could might needs passes expires keeps says wants costs takes goes went came got gave said
told left ran took saw broke starts ends agrees fails stays remains
""")
FINITE = COPULAS | MODALS | LASTING | _OTHER_FINITE
RELATIVES = word_set("that which who whose where saying asking telling ones")
QUALIFIERS = word_set("only just except unless until without those anything everything all any each including even")
SUBORDINATORS = word_set("if when once before after while since although though upon during whenever like")
CLAUSE_STARTS = word_set("then please also do never leave keep let yes no go just")
QUESTION_OPENERS = Phrases("""
what, why, how, who, where, whether, (should|shall|can|could|would|will|may|might|did|have) (i|we|you),
do (i|we|you), (is|are|was|does|has) (it|there|this|that|we|you|the), any (chance|thoughts|reason)
""")
# What a short remark may report, as in "tests green" and "tests pass".
PRAISE = word_set("good great fine right perfect nice correct green")
PASSED = word_set("ok done pass passed passing fixed overdue")
STATES = PRAISE | word_set("""
ok ready done complete full clean happy sorted broken dead gone unused obsolete overdue useless empty stable solid over
back paid signed approved checked verified reviewed passed passing pass fixed finished resolved merged tested lifted
safe junk corrupt stuck
""")
TELLING = word_set("pass fail work look sound")
AFTER_A_STATE = word_set("with now again on off by already for all successfully cleanly overnight")
NEGATIONS = word_set("not never no nobody nothing none neither nor nope nah")
# Verbs whose object is what a remark is about: "legal approved the contract, send it".
VETTING = word_set("approved reviewed checked cleared okayed signed read verified tested proofread")
# What has to pass before something is done. "The review is done, merge it" is not about the review.
GATES = word_set("review ci qa test check legal finance security all approval sign off number freeze coast")
_LINKING = word_set("'s do with longer use need want love like just really on off through over")
BEFORE_A_TOPIC = FINITE | NEGATIONS | VETTING | _LINKING
AFTER_A_TOPIC = word_set("anymore any more again already")
AFTER_A_POINTER = word_set("all up out off back over")
# Words that other languages do not share with English, by which to tell that a text can be read.
_SHARED = word_set("was am i he will has")
ENGLISH = (FINITE | SUBJECTS | STATES) - _SHARED | word_set("""
the and with for on out up this that these those my our your to of from not never please yes thanks all by at about them
""")

# Around an approval.
CONDITION_WORDS = word_set("if when whenever once unless until pending")
CONDITIONS = Phrases(
    ",".join(CONDITION_WORDS),
    """should (it|the|they|he|she|there), only after, otherwise, depends on, (every|each|next|any|by the) time,
    wherever, where (possible|needed|necessary)""",
)
# A clause that starts with one of these is a condition too: "had she agreed", "after QA has finished".
CONDITION_OPENERS = Phrases("""
should, were, had, after, before, while, upon, where, following, barring, the (day|week|month|morning|night|hour)
""")
SOONER = Phrases("first, before, beforehand")
PREREQUISITES = Phrases("""
first (though|please), beforehand, must, (has|needs) to, yet, after the, waiting (on|for), awaiting,
by (noon|then|tonight|tomorrow|monday|tuesday|wednesday|thursday|friday)
""")
SCOPES = Phrases("case, resort, upon, during, next, last, given, ideally, principle, morning, evening, day, week")
INTENDING = Phrases("""
(i|we|he|she|they) will, (am|are|is) going to, (plan|plans|planning|want|wants|intend|hope|used|like) to,
(need|needs|have|has) to
""")
HEDGES = Phrases("""
maybe, perhaps, possibly, probably, might, could, suppose, imagine, pretend, hypothetical(ly|), theory, theoretically,
wish, unsure, not (sure|certain|convinced|decided|ready|approved|approving|an approval), undecided, tempt(ed|ing),
wonder(ing|), consider(ing|), thinking, guess, (an|1|another|the) idea, (an|1|another) option, options, either,
alternative(ly|), kidding, jok(e|ing), jk, lol, haha, sarcas(m|tic), yeah right, as if, example, e.g, eventually,
someday, some day, some point, normally, usually, would, were to, plan (was|is), was going to, to do, todo,
ignore (this|the following|the next|what), denied, rejected, refused, declined, vetoed, forbidden, prohibited,
not an (order|instruction)
""")
REPORTS = Phrases("""
say(s|ing|), said, told, tell(s|ing), wrote, writes, ask(s|ed|ing), wants, suggest(s|ed|ion|), thinks, claim(s|ed),
according, recommend(s|ed|ation), propos(es|ed), quoting, reads (as|like), instruct(s|ed|ions), advi(ce|sed|ses),
insists, here is, as follows, the following, forwarded, (email|message|note|text|letter) from
""")
GOOD_NEWS = Phrases("""
(said|says) (yes|ok|go|go ahead), (it|that) is (fine|ok|good), (asked|asking) for (it|1|them|a refund)
""")
HEADINGS = Phrases("""
decision, decided, approval, verdict, final answer, changed my mind, change of plan(s|), update, correction
""")
# Negations that give a reason to act.
UNWANTED = Phrases("""
(not|never|no longer|nobody|nothing) (really|even|ever|else|is|be|been|being|) (need|needs|needed|use|uses|used|using),
(nobody|nothing|no longer) (else|) (reads|references|depends|relies|works|looks|calls|points|cares|visits|will miss),
(not|no longer) (in use|required|relevant|with us|responding|working|worth), (not|never) (watch|read|open) (it|them),
not want (it|them) (anymore|any more), nothing (important|useful|of value), not coming back, will not miss,
no (use|point keeping|reason to keep|need to keep), (not|never) (used|opened|watched|touched|worn) (it|them)
""")
GOOD_RIDDANCE = Phrases("already (been|) (backed|saved|merged|copied|migrated|approved|checked|have)")

# After an approval.
RESERVATIONS = Phrases("""
first, before, after, beforehand, yet, later, tomorrow, tonight, soon, though, although, however, only, except, must,
(has|have) to, need, needs, requires, require, will, still, mean, meant, let me, think, decide, waiting, awaiting,
next (week|month|year), the second, limit, budget, cap, max, maximum
""")
RETRACTIONS = Phrases("""
wait, stop, hold, hang on, halt, abort, pause(d|), never mind, scratch (that|it|the|this), strike that, belay, ignore,
disregard, forget, take (that|it|this|) back, (on|) second thought(s|),
change(d|) (of|my|our) (mind|minds|plan|plans|heart),
plans changed, withdraw(n|ing|), withdrew, revok(e|ed|ing), rescind(ed|ing|), retract(ed|ing|), cancel(led|ed|ling|),
called off, (is|are|'s) off, postponed, delayed, shelved, scrapped, vetoed, denied, rejected, declined, freeze, frozen,
embargo(ed|), blackout, moratorium, lockdown, suspended, oops, whoops, sorry, mistake, wrong, correction, actually,
instead, rather, meant, i mean, turns out, after all, reconsider(ed|ing|), rethink(ing|), myself, ourselves, already,
too (soon|early|risky|late|expensive), stand (down|by), (1|a) (sec|second|moment|minute), hmm, sleep on, bad idea, void,
hasty, make (that|it), leave (it|that|them), park, shelve, cold feet, pull the plug, a pin in, back burner, on ice,
pump the brakes, ❌, 🛑, 👎
""")
CORRECTING = Phrases("""
actually, instead, rather, only, just, first, before, beforehand, after (the|you|we|i|it|he|she|they),
once, when, until, if, unless, later, tomorrow
""")
STALLING = Phrases("give (me|us|it), think, sleep, get back, run (it|this|that) (by|past), with me")
TROUBLE = Phrases("""
fail(s|ed|ing|ure), broke(n|), down, red, problem(s|), issue(s|), bug(s|), incident, outage, scam, fraud, phishing,
changed, moved, object(s|ed), against, unhappy, risk(y|), danger(ous|), gone, out, off, closed, expired, sorted
""")
WHAT_I_SAID = word_set("""
it all what i said last previous earlier instruction request approval permission order command message 1 thing idea
moment second minute sec bit while yet off back there fire horse doing you
""")
PREFERENCES = Phrases("i (prefer|like|love), (the|) user (prefers|likes), my name is, call me")
COMPARING = Phrases("other, another, better, more, 1, the, to")
REVERSALS = Phrases("changed my mind, change of plan(s|), after all, actually, second thought(s|), now, anyway, again")
