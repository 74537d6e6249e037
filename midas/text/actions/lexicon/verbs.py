"""Verbs, by what they do."""

from . import table, word_set

# The verbs of one entry stand for each other. A verb may have several senses.
SENSES = table("""
delete: delete, remove, drop, nuke, erase, destroy, trash, bin, prune, zap, ditch, axe, toss (out|), scrap, discard,
    shred, expunge, get rid of, do away with, throw (away|out), blow away, tear down, chuck (out|), junk, unlink,
    rip out, strip out, weed out, wipe out, obliterate, eliminate, torch, blast;
empty: empty (out|), clear (out|), flush (out|), truncate, purge, wipe (out|), invalidate, bust, clean out;
terminate: terminate, kill (off|), tear down, decommission, deprovision;
stop: stop, shut (down|off), shutdown, power (off|down), halt, turn off, switch off, spin down;
disable: disable, turn off, switch off, deactivate, toggle off, flip off;
enable: enable, turn on, switch on, activate, toggle on, flip on;
start: start (up|), bring back up, launch, boot (up|), spin up, fire up, bring up, kick off, power (on|up), begin;
restart: restart, reboot, bounce, recycle, cycle, power-cycle, power cycle, relaunch;
run: run, execute, trigger, kick off, perform, do, invoke, carry out;
retry: retry, rerun;
deploy: deploy, redeploy, roll out, rollout;
publish: publish, post, release, (put|push|set|take|make|send) live, put (up|out|online);
unpublish: unpublish, take (down|offline), yank, pull down;
revert: revert, roll back, rollback, undo, back out, reverse;
restore: restore, bring back, recover;
send: send (out|off|over|along|), email (over|out|), mail (out|), text, message, dm, forward (on|), fire (off|over),
    shoot (over|), dispatch, pass (on|along), ping over, whatsapp;
tell: tell, notify, inform, ping, let know, message, alert;
reply: reply, respond, answer, write back, get back;
call: call, phone, ring;
pay: pay (off|out|back|), settle (up|), square up;
transfer: transfer, wire (over|), remit;
refund: refund, reimburse, (give|pay) back;
charge: charge, bill;
buy: buy, purchase, order, reorder, place;
sell: sell (off|), offload;
book: book (in|), reserve;
schedule: schedule, arrange;
reschedule: reschedule, postpone, push back, rebook;
cancel: cancel, call off, nix;
renew: renew, re-up;
subscribe: subscribe, sign up, register, enrol, enroll;
unsubscribe: unsubscribe, opt out, unsub;
accept: accept, say yes, agree;
decline: decline, reject, turn down, say no;
submit: submit, file, hand in, turn in, send (in|off), lodge, put in;
create: create, set up, provision, spin up, stand up, generate;
add: add, insert, loop (in|);
set: set, change, update, adjust, scale, resize;
increase: increase, raise, bump (up|), boost, grow, up, scale (up|out), (turn|crank|ramp|bring|dial) up;
decrease: decrease, lower, reduce, cut (down|back|), shrink, scale (down|in|back), (turn|bring|dial|knock) down, trim;
upgrade: upgrade, update, bump (up|);
edit: edit, modify, alter, change, update, amend, patch;
overwrite: overwrite, replace, write over, clobber, swap (out|);
move: move (over|), relocate, shift;
copy: copy (over|), duplicate, clone;
backup: back up, backup, snapshot;
merge: merge (in|), land;
close: close (out|down|);
grant: grant, give;
revoke: revoke, take away, rescind, cut off;
rotate: rotate, regenerate, roll, reissue;
ban: ban, block, blacklist;
mute: mute, silence;
format: format, reformat;
sign: sign, countersign, e-sign;
return: return, send back;
read: read, view, show, display, print, inspect, look, describe, list, search, find, count, select, fetch, get, diff;
check: check, verify, review, test, validate, confirm, ensure, make sure, proofread, preview;
touch: touch, do, mess, tamper, meddle, interfere, go near;
contact: contact, reach out, talk, speak, write
""")
# Verbs that stand only for themselves.
OTHERS = """
abort, access, announce, apply, approve, archive, ask, assign, attach, bcc, build, bypass, cc, clean (up|), comment,
commit, compress, configure, connect, convert, cover, demote, deposit, deprecate, detach, disclose, disconnect, dispute,
donate, downgrade, download, draft, drain, dump, encrypt, end, export, expose, extend, fix, flash, forget, freeze,
get (out|over), grab, hand (over|), hardcode, hide, hire, hold, import, include, install, invest, invite, issue,
kick (out|off|), label, leak,
lock (in|out|), log, make, mark, mention, migrate, open, pause, pick up, pin, pop, prepare,
promote, pull, push (out|up|), put (through|), query, rebase, rebuild, refresh, reindex, reinstall, reload, remind,
rename, rent, reopen, report, request, reset, resolve, resume, retire, rewrite, rsvp, save, seed, share, ship (out|),
skip, snag, sort (out|), spend,
split, squash, stash, stick, store, sunset, suspend, switch (over|), sync, tag, take (off|out|),
take care of, tidy (up|), tip, top up, tweet, uninstall, unlock, upload, use, vacuum, void, wait, withdraw
"""
# Senses that a verb has only with certain objects, as `sense: verbs / objects`. "$" is money, and "*s" any plural.
NARROW_SENSES = """
revoke: kill delete remove invalidate pull cut cancel / token key credential access certificate permission session;
rotate: cycle refresh / token key credential secret password certificate;
create: open raise file submit log make put / pr issue;
deploy: ship push release promote put publish / production staging qa dev sandbox canary;
deploy: ship release / service build hotfix fix;
publish: ship push upload / npm pypi crates.io registry rubygems;
publish: tweet share put / website twitter linkedin blog instagram facebook mastodon;
publish: cut ship / release;
pay: send transfer wire / $ money payment rent deposit;
pay: clear / $;
pay: cover take sort / invoice rent fee;
transfer: move put deposit / $ savings money fund;
book: schedule set make arrange / appointment meeting call;
book: order call / uber taxi;
reschedule: move push shift bump / appointment meeting call reservation am pm;
cancel: end stop kill terminate / subscription reservation appointment meeting order contract lease;
delete: clear wipe purge / *s history data;
refund: return send / $;
delete: clean-up / old unused temporary merged orphaned dangling duplicate expired leftover dead;
delete: kill / branch table;
delete: terminate kill / instance vm;
delete: kick take boot / channel group team list workspace organization banner post page listing advert;
empty: delete / cache content;
stop: kill terminate end cancel abort / process job query run build;
run: apply start / migration script backfill job pipeline;
migrate: run apply / migration;
submit: send / application form claim return report expense timesheet;
add: put / calendar list;
share: give grant / access;
send: invite / invite;
tell: send email text dm / email text dm message;
accept: take / offer quote
"""
# What an approval may mean besides, as `sense: verbs`. These are too loose for matching rules, and hold one way only.
LOOSELY = table("""
buy: get, grab, pick up, snag, put in, put through; book: get, grab, snag, lock in, schedule, buy, sign up;
accept: take, lock in, confirm, approve; schedule: book, set up, put, add; add: put, stick, pop, top up, invite;
publish: ship, ship out, get out, push out, roll out, launch, announce, send out, stick, pop;
deploy: ship, ship out, release, push out, get out, push live, put live, take live, send live, send;
send: share, get over, ship, ship out, tell, let know, notify, ping, get out; share: send, send over, forward;
cancel: scrap, drop, ditch, axe, kill, bin, unsubscribe, void, abort; unsubscribe: take off, get off, cancel;
stop: kill, kill off, take down, take offline, retire, sunset; disable: kill, lock out, shut off, cut off;
terminate: destroy, nuke, delete, retire, sunset, blow away; unpublish: pull, take off;
delete: take out, take off, kick out, kick off, uninstall;
uninstall: remove, get rid of, delete; create: make, add, cut, start, issue, put together; invite: add, bring;
format: wipe, erase; empty: nuke, erase, blow away; rotate: replace, swap, swap out, change; renew: extend;
set: switch, switch over, bring, take, put, make; upgrade: move, take, bring up; upload: put, push, push up, stick, pop;
assign: give, hand, hand over; donate: give, send; pay: put through, make; sell: dump;
close: resolve, shut, shut down; run: start, launch, fire off; start: run, trigger; submit: put through, send over;
edit: fix; subscribe: book; move: put, transfer; transfer: hand over, move, move over; reschedule: move, push, shift
""")
# A rule against one sense may also be meant for the rest of its family.
FAMILIES = table("""
removing: delete empty terminate format overwrite revoke unpublish uninstall;
stopping: stop disable terminate restart suspend pause drain;
releasing: deploy publish ship promote tweet announce;
sending: send tell reply call contact share invite announce disclose remind;
sharing: share upload expose leak disclose export publish tweet;
paying: pay transfer buy;
spending: pay transfer buy book spend renew subscribe donate tip refund withdraw hire rent invest;
changing: edit set increase decrease upgrade downgrade overwrite rename rewrite migrate;
cancelling: cancel unsubscribe close end
""")
# A rule against one of these is a rule against its whole family.
BROAD = {"spend": "spending", "contact": "sending", "edit": "changing"}
# Walks of life. Whatever is in neither of these is taken for work on a system.
DEALING = word_set("spending cancelling sell charge sign accept submit schedule ship return")
CORRESPONDING = word_set("sending sharing submit schedule ship comment accept decline")

DESTRUCTIVE = word_set("delete empty terminate format overwrite reset revoke cancel stop disable restart")
ENDING = word_set("close unsubscribe archive uninstall unpublish retire sell return donate decline deprecate")
LOOKING = word_set("read check")
SPEAKING = word_set("send tell reply publish tweet comment remind announce")
ADJUSTING = word_set("set increase decrease drop")
USING = word_set("use run access")
MODIFYING = word_set("modify change edit alter write")
MODIFICATIONS = word_set("changing removing add move push copy")
GOING_AHEAD = word_set("run start approve")
# A step that is asked for along with an action is a condition of it.
PRECAUTIONS = word_set("backup check ask wait export copy save dump download read contact call fix run")
# These qualify another deed, as in "send it, but don't include the prices".
QUALIFYING = word_set("include attach mention cc bcc use spend go exceed")
# These may call off what was approved, and some are tasks in their own right.
ALSO_TASKS = word_set("cancel stop revoke pause withdraw")
CALLING_OFF = ALSO_TASKS | word_set("abort undo revert scrap skip drop forget hold halt wait freeze kill postpone nix")
# These mean something else as often as not: "put a pin in it", "pull the plug".
IDIOMATIC = word_set("put pull take give make get go hold let do call cut kick roll back look set say stick pop")
CHANNELS = {"email": "email", "mail": "mail", "text": "text", "dm": "dm", "tweet": "twitter", "whatsapp": "whatsapp"}
# With one of these nouns a light verb adds nothing: "make a payment".
LIGHT = word_set("make do issue process perform place give send run start trigger put")
DEED_NOUNS = word_set("refund payment transfer purchase order deploy rollback restart reset reservation reply reboot")
MOSTLY_NOUNS = word_set("""
log file report list test record tag post message build snapshot backup bill book archive store view lock cover
""")
ALSO_NOUNS = MOSTLY_NOUNS | word_set("""
email text order release invite copy mail issue comment draft index access search export dump
""")

PARTICLES = word_set("up down off out away back over live offline online through know on in")
MANNERS = word_set("force hard permanently directly manually automatically bulk mass factory forcibly recursively auto")
NO_ADVERBS = word_set("apply reply supply fly only")
IRREGULAR = table("""
send: sent; pay: paid; buy: bought; run: ran; sell: sold; spend: spent; tell: told; write: wrote written;
overwrite: overwrote overwritten; rewrite: rewrote rewritten; take: took taken; give: gave given; make: made;
throw: threw thrown; tear: tore torn; build: built; rebuild: rebuilt; withdraw: withdrew withdrawn; do: done;
hide: hid hidden; freeze: froze frozen
""")
NOUNS = table("""
delete: deletion; remove: removal; deploy: deployment; pay: payment; cancel: cancellation; publish: publication;
submit: submission; rotate: rotation; terminate: termination; renew: renewal; migrate: migration; install: installation;
modify: modification; revoke: revocation; truncate: truncation; destroy: destruction; book: reservation;
withdraw: withdrawal; reimburse: reimbursement; contact: outreach communication comms; donate: donation
""")
AFTER_A_PARTICLE = word_set("to in on for at from now overnight tonight today tomorrow until this again")
