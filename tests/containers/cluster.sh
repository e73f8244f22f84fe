#!/bin/sh
# Starts one part of a cluster of one node, in the guest. Usage: cluster PART
set -e
cd /etc/kubernetes
start() { "$@" >>"/var/log/$1.log" 2>&1 </dev/null & }
case $1 in
  node)
    mkdir -p /var/lib /var/log
    mount -t tmpfs tmpfs /var/lib
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    mkdir /dev/pts
    mount -t devpts devpts /dev/pts
    mount --make-rshared /
    ip address add 10.0.0.1/32 dev lo
    hostname node
    start containerd
    start etcd --data-dir /var/lib/etcd --heartbeat-interval 1000 --election-timeout 5000
    start kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address 10.0.0.1 \
      --token-auth-file tokens --service-account-issuer test --service-account-key-file key \
      --service-account-signing-key-file key --service-cluster-ip-range 10.1.0.0/24 --allow-privileged \
      --disable-admission-plugins ServiceAccount --enable-priority-and-fairness=false
    ;;
  controllers)
    start kube-controller-manager --kubeconfig config --controllers daemonset --leader-elect=false --secure-port 0
    start kube-scheduler --kubeconfig config --leader-elect=false --secure-port 0
    start kubectl proxy --reject-paths '^$'
    ;;
  kubelet) start kubelet --kubeconfig config --config kubelet.json --node-ip 10.0.0.1 ;;
esac
