"""Command-line programs, and what their words mean."""

from . import table, word_set

SHELLS = word_set("sh bash zsh dash ksh fish eval su pwsh powershell")
SQL_CLIENTS = word_set("psql mysql mariadb sqlite3 sqlcmd duckdb clickhouse-client")
# Programs that run the rest of their line, with their options that take a value.
WRAPPERS = table("""
sudo: -u -g -h -p; doas: -u; env: -u -C; time: ; nohup: ; nice: -n; timeout: -s -k; command: ; exec: ; npx: -p; uvx: ;
xargs: -I -n -P -d -L; watch: -n; if: ; then: ; else: ; elif: ; do: ; while: ; until: ; !: ; {: ; busybox:
""")
# Programs whose first words are a subcommand, with their options that take a value.
TOOLS = table("""
git: -C -c --git-dir --work-tree -m --message -o; kubectl: -n --namespace --context --kubeconfig -l -f -o -c;
docker: -H --context -p -e --name -u -w; podman: ; docker-compose: -f -p; terraform: -var -var-file -target; tofu: ;
pulumi: -s --stack; helm: -n --namespace --kube-context -f; npm: --prefix -w --tag; pnpm: --filter; yarn: ; pip: -r;
pip3: -r; uv: ; poetry: ; cargo: ; twine: -r; gem: ; gh: -R --repo -t --title -b --body; aws: --profile --region;
gcloud: --project --zone; gsutil: ; az: -g -n; heroku: -a --app; fly: -a; flyctl: -a; vercel: ; systemctl: ; apt: ;
apt-get: ; brew: ; redis-cli: -h -p -n -a; alembic: ; prisma: ; rails: ; rake: ; make: -C -f; firebase: --project
""")
# What a command does, as `command: verb, then the words that it implies`.
MEANINGS = table("""
rm: delete file directory; rmdir: delete directory; unlink: delete file; shred: delete file; mv: move file rename;
cp: copy file; scp: copy file upload; rsync: copy file sync; dd: overwrite disk; mkfs: format disk; tee: edit file;
truncate: truncate file; chmod: change permission; chown: change owner ownership; kill: kill process;
pkill: kill process; killall: kill process; reboot: reboot server machine; shutdown: shutdown server machine;
dropdb: drop database; createdb: create database; pg_dump: dump database; mkdir: create directory; touch: create file;
cat: read file; less: read file; head: read file; tail: read file; grep: search; rg: search; ls: list; find: find;
wc: count; diff: diff; stat: read; du: read; echo: print; printf: print; cd: look; pwd: look; which: look; man: look;
sed: read file; awk: read file; jq: read; sort: read; curl: fetch; wget: fetch; pytest: run test; ssh: connect;
python: run; python3: run; node: run; sendmail: email;
git push: push branch remote origin change commit code; git log: list; git status: read; git blame: read;
git grep: search; git branch: list branch; git tag: tag; git stash: stash; git checkout: checkout branch;
git clean: delete untracked file; git reset: reset branch; git rebase: rebase branch history; git merge: merge branch;
git commit: commit change; git filter-branch: rewrite history; git filter-repo: rewrite history; git rm: delete file;
git add: add file;
git reflog: list; git remote: list; git config: configure; git stash drop: delete stash; git stash clear: delete stash;
git stash list: list; kubectl apply: deploy; kubectl logs: read; kubectl top: read; kubectl rollout status: read;
kubectl rollout restart: restart; kubectl rollout undo: revert; helm install: deploy; helm upgrade: deploy upgrade;
helm uninstall: delete uninstall release; terraform plan: preview; terraform apply: apply infrastructure change;
terraform destroy: destroy infrastructure resource; pulumi up: deploy; docker ps: list; docker logs: read;
docker images: list; docker rm: delete container; docker rmi: delete image; docker compose down: stop container;
docker-compose down: stop container; docker system prune: prune image container; docker push: push image;
npm i: install package dependency; npm install: install package dependency; npm publish: publish package;
pip install: install package dependency; twine upload: publish pypi package; cargo publish: publish crate;
aws s3 rb: delete s3 bucket; aws s3 rm: delete s3 file bucket; redis-cli flushall: flush redis cache database;
redis-cli flushdb: flush redis cache database; systemctl status: read; vercel: deploy
""")
SUBCOMMAND_VERBS = {"rm": "delete", "del": "delete", "ls": "list", "cp": "copy", "mv": "move", "logs": "read"}
# Programs that are also English words start a command only when what follows is no sentence.
ALSO_ENGLISH = word_set("""
make find kill touch sort head tail less which man time watch command reboot shutdown truncate shred unlink fly nice
if then else do while until diff node
""")
# Short options, as `command: letter=meaning`.
SHORT_OPTIONS = table("""
rm: r=recursive R=recursive f=force v=verbose; git push: f=force d=delete u=set-upstream n=dry-run v=verbose q=quiet;
git branch: d=delete D=delete,force f=force m=move M=move,force; git tag: d=delete f=force l=list;
git clean: f=force n=dry-run; git checkout: f=force; git commit: n=no-verify; git add: f=force A=all;
git rm: r=recursive f=force; kubectl: A=all; docker: f=force a=all v=volumes; docker-compose: v=volumes;
npm: g=global f=force; chmod: R=recursive; chown: R=recursive; cp: r=recursive R=recursive f=force; sed: i=in-place
""")
LONG_OPTIONS = {"force-with-lease": "force", "mirror": "force", "all-namespaces": "all", "prod": "production"}
# Options that change what a command does, and options that change nothing that matters.
OPTION_VERBS = {"dry-run": "preview", "help": "read", "delete": "delete", "destroy": "destroy", "in-place": "edit"}
HARMLESS_OPTIONS = word_set("verbose quiet set-upstream yes y namespace n context replicas message m c command e")
COMMON_SUBCOMMANDS = word_set("delete destroy remove disable enable stop restart deploy publish reset drop")
