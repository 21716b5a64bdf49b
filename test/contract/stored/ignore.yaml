- rule: no-spread
  object: Deployment/default/*
  reason: The scheduler's own is enough here.
- rule: single-zone
  object: StatefulSet/default/gone
  reason: It matches nothing.
