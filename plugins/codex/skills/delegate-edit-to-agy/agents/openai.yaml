interface:
  display_name: Delegate an edit to agy
  short_description: Hand agy an edit and gate the result
  default_prompt: Use $delegate-edit-to-agy to add the missing tests.
