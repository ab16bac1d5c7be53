# There is no kubelet, so no pod runs. Agones is not installed either: agones-stand-in.yaml defines its Fleet.
source "$(dirname "$0")/isolated.sh"

etcd --data-dir etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
    --listen-peer-urls http://127.0.0.1:2380 >etcd.log 2>&1 &
openssl genrsa -out accounts.key 2048 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,test,1,system:masters" >tokens.csv
kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --secure-port 6443 --endpoint-reconciler-type none --cert-dir certificates --token-auth-file tokens.csv \
    --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
    --service-account-issuer https://127.0.0.1 --service-cluster-ip-range 10.0.0.0/24 >apiserver.log 2>&1 &

api() {
    curl -sS --fail-with-body --cacert certificates/apiserver.crt -H "Authorization: Bearer $token" \
        "https://127.0.0.1:6443/$1" "${@:2}"
}
# create PATH [PARAMETER] < YAML. An unknown field is an error.
create() { api "$1?fieldValidation=Strict&${2:-}" -H 'Content-Type: application/yaml' --data-binary @- >answer.log; }
deployments=apis/apps/v1/namespaces/default/deployments
fleets=apis/agones.dev/v1/namespaces/default/fleets

await "the API server did not start" api readyz
await "there is no namespace" api api/v1/namespaces/default
create apis/apiextensions.k8s.io/v1/customresourcedefinitions <"$here/agones-stand-in.yaml" || fail "the stand-in"
await "Fleet is not defined" api $fleets

"$xge" export --relay --out relay >export.log 2>&1 || fail "the relay's export"
for folder in server relay; do
    sed s/readinessProbe/readynessProbe/ $folder/fleet/kubernetes.yaml | create $deployments && fail "a typo passed"
    create $deployments <$folder/fleet/kubernetes.yaml || fail "the $folder's Deployment"
    sed s/portPolicy/portPolice/ $folder/fleet/agones.yaml | create $fleets && fail "a typo passed in the Fleet"
    create $fleets <$folder/fleet/agones.yaml || fail "the $folder's Fleet"
    # The stand-in takes any pod, so Kubernetes is shown that part by itself.
    {
        printf 'apiVersion: v1\nkind: PodTemplate\nmetadata: {name: %s}\n' $folder
        sed -n '/^      template:/,$s/^      //p' $folder/fleet/agones.yaml
    } | create api/v1/namespaces/default/podtemplates || fail "the pod of the $folder's Fleet"
    echo "the $folder's manifests are accepted"
done
