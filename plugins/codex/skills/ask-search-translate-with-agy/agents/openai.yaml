interface:
  display_name: Text tasks on agy
  short_description: Ask, search, translate or make an image
  default_prompt: Use $ask-search-translate-with-agy to translate the README into German.
