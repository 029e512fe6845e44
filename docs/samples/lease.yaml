apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: scheduler
spec:
  holderIdentity: node-1
  leaseDurationSeconds: 15
