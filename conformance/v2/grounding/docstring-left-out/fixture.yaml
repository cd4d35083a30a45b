about: A quote may leave out a docstring.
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
    line: 1
    quote: |-
      def remove(user, actor):
          if actor.is_admin:
    expect: 1
expect: { exit: 10, verdict: request_changes }
