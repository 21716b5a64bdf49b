# One for each environment. Set repoURL to your repository.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop-production
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.org/shop.git
    targetRevision: main
    path: manifests/production
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  syncPolicy:
    # An autoscaled workload has no replicas field, so self-healing does not fight its autoscaler.
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - ServerSideApply=true
