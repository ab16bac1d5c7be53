source "$(dirname "$0")/isolated.sh"
export NOMAD_ADDR=http://127.0.0.1:4646

nomad agent -config "$here/nomad-loopback.hcl" -data-dir "$PWD/nomad" >nomad.log 2>&1 &
finish() {
    nomad job stop -detach -purge $name >/dev/null 2>&1 && (await "the servers never stopped" has_no_tasks) || true
    stop_jobs
    # Nomad keeps each task's secrets in a file system of their own.
    find "$PWD/nomad" -type d \( -name secrets -o -name private \) -prune -exec umount {} + 2>/dev/null || true
}
trap finish EXIT

# For each server that runs: its allocation, and its ports for players and for checks.
servers() {
    local id
    for id in $(nomad job allocs -t '{{range .}}{{if eq .ClientStatus "running"}}{{.ID}} {{end}}{{end}}' $name); do
        nomad alloc status -t '{{.ID}}{{range .AllocatedResources.Shared.Ports}} {{.Value}}{{end}}' "$id"
    done
}
# The tasks are the processes of this test's own export.
tasks() { find /proc -maxdepth 2 -name exe -lname "$PWD/server/game" 2>/dev/null | cut -d/ -f3 || true; }
has_no_tasks() { [[ -z $(tasks) ]]; }
is_up() { nomad node status | grep -w ready; }
is_ready() { curl -fsS "http://127.0.0.1:$1/readyz"; }
has_three_without() { servers >servers.txt && [[ $(wc -l <servers.txt) == 3 ]] && ! grep "$1" servers.txt; }
has_one_player() { curl -fsS "http://127.0.0.1:$1/metrics" | grep -x 'xge_players 1'; }
passes_checks() { [[ $(nomad alloc checks "$1" | grep -c 'Status *= *success') == 2 ]]; }
reports() { grep -c 'the bot has run' "bot-$1.log"; }
has_run_on() { (($(reports "$1") > $2 + 2)); }

# play ALLOCATION PORT STATUS_PORT
play() {
    await "the server on $2 is not ready" is_ready "$3"
    "$xge" run "$here/game" --headless --renderer none --autoplay --threads 1 --connect "127.0.0.1:$2" \
        --secret-file secret.txt >"bot-$2.log" 2>&1 &
    await "no bot joined on $2" has_one_player "$3"
    await "the bot on $2 does not play" has_run_on "$2" 0
    await "Nomad's checks of $1 do not pass" passes_checks "$1"
}

await "Nomad did not start" is_up
echo 'a "long" $ecret' >secret.txt
await "the secret was not stored" nomad var put -force nomad/jobs/$name secret=@secret.txt
nomad job run -output server/fleet/nomad.hcl >docker.json || fail "the job does not parse for Docker"
grep -q "localhost/$name" docker.json || fail "the job names no image"
nomad job run -detach -var driver=raw_exec -var "program=$PWD/server/game" server/fleet/nomad.hcl >job.log 2>&1 ||
    fail "Nomad refused the job"
await "three servers did not start" has_three_without nothing
cp servers.txt first.txt
while read -r id port status; do play "$id" "$port" "$status"; done <first.txt
echo "three servers run, each with a bot"

read -r victim victim_port _ <first.txt
killed=
for task in $(tasks); do
    if tr '\0' ' ' <"/proc/$task/cmdline" | grep -q -e "--port $victim_port "; then kill -KILL "$task" && killed=$task; fi
done
[[ $killed ]] || fail "the server to kill was not found"
await "the killed server was not replaced" has_three_without "$victim"
while read -r id port status; do
    if grep -q "$id" first.txt; then
        await "the bot on $port has stopped" has_run_on "$port" "$(reports "$port")"
        [[ $(grep -c joined "bot-$port.log") == 1 ]] || fail "the bot on $port had to join again"
        echo "the bot on $port played on"
    else
        play "$id" "$port" "$status"
        echo "a new server, on $port, has a bot"
    fi
done <servers.txt
[[ $(grep -c -F -f first.txt servers.txt) == 2 ]] || fail "more than one server was replaced"
