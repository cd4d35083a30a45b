interface:
  display_name: Review with agy
  short_description: A second opinion with checked quotes
  default_prompt: Use $review-code-with-agy to review my uncommitted work.
