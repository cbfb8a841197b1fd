- id: relcon-check
  name: relcon check
  description: Check that the parts of a release or mission agree. Name the bundles or logs in `args`.
  entry: relcon check
  language: python
  # A fault lies between files, and a deleted file can cause one, so each bundle is always judged whole.
  pass_filenames: false
  always_run: true
