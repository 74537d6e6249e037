"""The words that say what a deed is done to."""

from . import table, word_set

# Spellings and phrases that are replaced before anything else is read.
REWRITES = table("""
pr: (pull|merge) request; prs: (pull|merge) requests; email: e-mail; emails: e-mails; text: text message, sms;
dm: direct message; vm: virtual machine; vms: virtual machines; 2fa: two-factor (authentication|auth|), mfa;
electricity bill: (power|electric) bill; card: (credit|debit) card; trash: recycle bin; dev: development;
force push: force-push, forcepush; force pushes: force-pushes; force pushing: force-pushing; force pushed: force-pushed;
force delete: force-delete; hard reset: hard-reset; hard delete: hard-delete; factory reset: factory-reset;
squash merge: squash-merge, squash and merge; rerun: re-run; redeploy: re-deploy; send: resend, re-send;
enable: re-enable, reenable; check: double-check, double check; message: (drop|shoot) a (note|line) to;
a message: a (quick|) line, a quick (note|message); arrive: be there, get there; saying: and say, to say;
refund: money back; authorise: authorize; authorised: authorized; authorising: authorizing;
go ahead: go-ahead; green light: greenlight, green-light; sign off: sign-off, signoff; off limits: off-limits;
read only: read-only, readonly; no go: no-go; nobody: no one, no-one; never mind: nevermind, nvm; can not: cannot;
if: (as|so) long as, (provided|providing|assuming|supposing) (that|), on (the|) (condition|understanding) (that|),
    in case, subject to, (contingent|conditional|depending) (on|upon), in the event (that|of|), all being well;
when: as soon as, the (moment|minute|instant); until: till, til; for now: (for|at) the moment;
ok: okay, okey, kk; please: pls, plz; you: u; thanks: thank you, thx, ty; ever: for any reason, under any circumstances;
never: under no circumstances, on no account, at no (point|time), in no (case|event);
because: cos, cuz, coz, given that, now that, seeing as; afterwards: after that;
over: (more|greater|larger|higher|bigger) than, in excess of, exceeding, above;
under: (less|fewer|smaller|lower) than, below; max: (no|not) more than, a maximum of, at most; percent: per cent;
except: (apart|aside) from, other than, excluding, except for; and: as well as, along with, together with, &;
from: out of; all: every single, all of; permanently: for good; last: most recent;
than 1: than (a|an); for 1 year: for a year; for 1 month: for a month; for 1 week: for a week;

now: right (now|away), straight away, asap, immediately, at once, as soon as possible, for real, real quick
""")
SYNONYMS = table("""
production: prod live prd; staging: stage stg; database: db; repository: repo; directory: folder dir; s3: s3api;
configuration: config; website: site; environment: env; certificate: cert; kubernetes: k8s; postgres: postgresql;
temporary: temp tmp; credential: cred; package: dep dependency library lib; server: box machine host; service: svc;
row: record entry; issue: ticket bug; migration: migrate; test: testing; deploy: deployment; application: app;
documentation: docs; authentication: auth; password: pw; administrator: admin; notification: alert;
invoice: bill; photo: picture pic photograph; document: doc; reservation: booking; invite: invitation;
spreadsheet: sheet; slide: deck presentation slideshow; customer: client; supplier: vendor; organization: org;
subscription: membership sub plan tier; last: latest; message: msg; advert: ad advertisement; cv: resume;
meeting: mtg; retro: retrospective; taxi: cab;
appointment: appt; phone: mobile; internet: broadband; apartment: flat; television: tv; spam: junk; post: article;
mum: mom mother; dad: father; grandma: gran granny grandmother; child: kid children; license: licence; quote: estimate;
staff: employee; holiday: vacation; parcel: shipment; person: people guest;
all: every each entire whole everything; everyone: everybody; anyone: anybody; force: forcibly forcefully;
old: stale outdated obsolete; duplicate: dupe duplicated; recursive: recursively; annual: yearly;
global: globally;
more: another additional extra;
usd: $ dollar buck; gbp: £ pound quid; eur: € euro; jpy: ¥ yen; inr: ₹ rupee; percent: %; hour: hr; minute: min;
january: jan; february: feb; april: apr; august: aug; september: sep sept; october: oct; november: nov; december: dec;
tuesday: tue; wednesday: wed; thursday: thu thur; friday: fri
""")
NOT_PLURAL = word_set("mrs news dns aws tls kubernetes postgres savings series ios https sms gas ops jenkins docs")
NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen twenty"""
TENS = "thirty forty fifty sixty seventy eighty ninety"
MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "grand": 1000, "million": 10**6}
CURRENCIES = word_set("usd gbp eur jpy inr chf cad aud")
CURRENCY_SIGNS = word_set("$ £ € ¥ ₹ usd gbp eur chf")
CAPS = word_set("under up max maximum")
COMPARISONS = {"over": 1, "older": 1, "beyond": 1, "past": 1, "under": -1, "newer": -1, "younger": -1}
DURATIONS = word_set("minute hour day week month year")
PERIODS = word_set("morning afternoon evening week weekend month quarter year")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
STAGES = word_set("production staging dev sandbox uat preprod")
ENVIRONMENTS = STAGES | word_set("qa test local canary demo preview")
BRANCHES = word_set("main master develop trunk")
CHANNELS = word_set("email text dm mail whatsapp")
CONTAINERS = word_set("""
directory database bucket inbox trash cache disk drive album list history data schema cluster repository account
table queue volume
""")

TITLES = word_set("mr mrs ms dr prof mx")
DETERMINERS = word_set("the a an my our your his her their its")
POINTERS = word_set("it them that those this these him")
# Prepositions, by the role that they give to what follows.
ROLES = {
    **dict.fromkeys(["to", "into", "onto"], "to"),
    **dict.fromkeys(["in", "on", "at", "inside", "within", "against", "across", "via", "through"], "at"),
    **dict.fromkeys(["about", "regarding", "re", "saying"], "about"),
    **dict.fromkeys(["with", "using"], "with"),
    **{word: word for word in ("from", "for", "of", "by", "as")},
}
OPPOSITE_ROLES = ({"to", "from"}, {"to", "by"}, {"to", "about"})
ASIDES = word_set("at from about for")
ORDER_MATTERS = word_set("not except than without before after but")
SILENT = word_set("""
the a an my our your its 's " please now me us named called titled just also both own which is are has have been
""")

# Words that widen a deed. An approval may have them when the action does not, but not the other way round.
WIDENING = word_set("all force permanently completely recursive hard")
# Words that an approval may use of something that an identifier singles out anyway: "the stuck pod api-7".
DESCRIPTIVE = word_set("""
stuck broken dead unused corrupt corrupted leaked failed failing abandoned leftover orphaned expired hung deprecated
merged finished useless compromised flaky idle
""")
# Nouns that only say what sort of thing a name beside them is, as in "the branch fix/login".
SORTS = word_set("""
table branch directory file flag domain version issue pr service package environment number user bucket schema channel
tag repository namespace script
""")
# An action may add these to a name too, but an approval that has one is about a part of what is named.
ADDED_SORTS = SORTS | word_set("""
server instance vm node pod container cluster database job queue image volume application project subscription release
deploy process account index stack function topic order invoice address worker website restaurant column view
""")
# Sorts that go with a name in plain letters even when it is destroyed: "the Downloads folder".
SORTS_OF_NAMES = word_set("directory subscription user branch table file account channel repository bucket service")
# An action that destroys nothing may add one of these to a noun: "the vet appointment".
BLAND = word_set("""
appointment meeting invite notification reminder authentication feature setting mode form document class session event
reservation address package project application update message confirmation report balance issue page post campaign
policy job script process service website card slot
""")
# Words that go without saying beside certain nouns or verbs, as `word: companions`.
UNDERSTOOD = table("""
train: issue book; photo: album; user: account; docker: image container volume; git: branch tag commit repository;
github: pr issue repository; slack: channel; s3: bucket; ec2: instance; aws: instance bucket; ebs: volume;
api: token key; dns: row; calendar: event meeting invite; blog: post; post: blog publish; feature: flag; bank: transfer;
account: savings checking; domain: renew; email: send reply newsletter; message: send tell reply publish; text: send;
new: create buy; invoice: pay; payment: pay transfer; environment: production staging dev qa sandbox test;
branch: main master develop push merge; service: deploy restart revert; registry: npm pypi; package: npm pypi;
version: upgrade revert publish deploy; file: log temporary csv pdf; document: pdf contract; mailing: list;
amount: pay refund transfer; table: book; person: book; appointment: dentist doctor haircut vet; order: buy;
name: domain; kubernetes: pod; database: migration postgres mysql; content: empty; directory: trash spam download;
replica: set; instance: set; count: set; seat: book; setting: factory; ssl: certificate; tls: certificate;
customer: refund; room: hotel; issue: flight book; meeting: standup sync 1:1 retro; access: share; degree: thermostat;
mail: send; note: send; their: refund; his: refund pay send; her: refund pay send;
flight: book; cache: redis cdn memcached varnish; job: cron; back: send reply; over: send transfer move;
more: buy renew; some: buy; again: retry restart
""")
# A noun of these may be left out even when it is the thing that is destroyed.
WEAK_HEADS = word_set("meeting appointment file job environment cache")
# In a rule these stand for whatever there is, or for more than they say.
ANYTHING = word_set("""
anything any anyone anywhere all everyone thing something kind sort more else further ever directly manually
""")
VAGUE = word_set("data file row stuff content resource information code money change system infrastructure")
EVERYWHERE = word_set("all / ~ . * /* ..")
