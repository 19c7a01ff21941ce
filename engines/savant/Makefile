ENGINE := savant
include ../engine.mk
