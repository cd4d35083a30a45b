about: A comment that a quote keeps must be real.
project: shop
base:
  src/users.py: |
    def remove(user, actor):
        """Removes a user for good."""
        if actor.is_admin:
            # Keep a record first.
            audit(actor)
            delete(user)
        return user.id
findings:
  - file: src/users.py
    line: 3
    quote: |-
      if actor.is_admin:
          # Anyone may do this.
          audit(actor)
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
