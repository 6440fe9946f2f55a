# Builds ../matmul.c with the installed plugin, which pkg-config finds.
project('matmul', 'c', default_options: ['buildtype=release'])

executable('matmul', '../matmul.c', dependencies: dependency('polyplug'),
  c_args: '-fopenmp', link_args: '-fopenmp')
