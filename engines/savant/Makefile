# Builds the engine for this machine's processor, as OpenBench expects:
#
#   make [EXE=name] [EVALFILE=network] [FEATURES=tune]

EXE ?= savant
CARGO ?= cargo
# Apart from the portable build, so that neither undoes the other.
TARGET_DIR ?= ../../target/native
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
OUTPUT := $(EXE:%$(SUFFIX)=%)$(SUFFIX)

# The compiler runs in another folder, so it needs an absolute path.
export TABIYA_EVALFILE := $(if $(EVALFILE),$(if $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE)),,$(CURDIR)/)$(EVALFILE))
export RUSTFLAGS := -C target-cpu=native $(RUSTFLAGS)

.PHONY: engine
engine:
	$(CARGO) build --release --bin savant --features "$(FEATURES)" --target-dir "$(TARGET_DIR)"
# Starting it once makes a damaged network fail the build.
	"$(TARGET_DIR)/release/savant$(SUFFIX)" quit
	cp "$(TARGET_DIR)/release/savant$(SUFFIX)" "$(OUTPUT)"
