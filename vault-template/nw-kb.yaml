# yaml-language-server: $schema=nw-kb.schema.json
# The folder that holds this file is an nw-kb vault. `nw-kb schema` prints what notes may say.
version: 1

# Link targets only: not typed, checked or searched.
ignore: [templates]

# rules:
#   ledger-stale: error # error, warn or off
#
# digest:
#   budget: 6000 # characters
#   queries: # searches that every digest includes
#     Open risks: type:risk status:open
#
# land:
#   branch: main # where `nw-kb land` takes work
#   method: rebase # or merge
#
# types:
#   risk:
#     properties:
#       status: { values: [open, retired] }
#       threatens: { to: arc }
