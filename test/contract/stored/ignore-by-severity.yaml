- rule: no-spread
  object: '*'
  reason: The scheduler's own is enough here.
  severity: warning
- rule: pods-pending
  object: '*'
  reason: It accepts no error, so it matches nothing.
  severity: warning
