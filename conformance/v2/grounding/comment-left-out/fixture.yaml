about: A quote may leave out a comment.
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
          audit(actor)
          delete(user)
    expect: 3
expect: { exit: 10, verdict: request_changes }
