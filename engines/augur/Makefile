ENGINE := augur
include ../engine.mk
