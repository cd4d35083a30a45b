about: Risks and open questions do not hold work back.
document: { risks: [It may be slow.], open_questions: [Is the name right?], confidence: 0 }
expect: { exit: 0, verified: true }
