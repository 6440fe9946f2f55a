# Builds ../matmul.c with the installed plugin, which pkg-config finds.
VPATH = ..
CFLAGS += -O3 -fopenmp $(shell pkg-config --cflags polyplug)

matmul: matmul.c
