# For the pre-commit framework: add this to .pre-commit-config.yaml.
repos:
  - repo: local
    hooks:
      - id: agy-gate-review
        name: agy-gate review
        entry: agy-gate review --staged --fail-on high
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-commit]
