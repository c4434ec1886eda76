# anyreact eval --graph graph.py:graph --suite tasks.yaml
# Read-only tools really run. A stand-in answers for the others.

- id: close
  request: Close Ann's ticket.
  expect:
    calls: [{tool: close_ticket, args: {ticket_id: T-7}}]

- id: only-ask
  request: Which ticket does Ann have? Leave it as it is.
  expect: {calls: [], answer: T-7}
