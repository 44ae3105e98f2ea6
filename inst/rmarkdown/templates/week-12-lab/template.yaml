name: Week 12 lab worksheet
description: >
  Comparing and choosing linear models: the lab's text and exercises, with room for answers.
create_dir: false
