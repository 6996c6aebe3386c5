{
  "version": 1,
  "decision": "decline",
  "reason": "Not mine",
  "sessionId": "receiver",
  "at": "2026-12-26T07:00:55Z"
}
