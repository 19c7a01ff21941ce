# Builds the program ENGINE for this machine's processor, as OpenBench expects:
#
#   make [EXE=name] [EVALFILE=network] [FEATURES=tune]

EXE ?= $(ENGINE)
CARGO ?= cargo
# Apart from the portable build, so that neither undoes the other.
TARGET_DIR ?= ../../target/native
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
PROGRAM := $(TARGET_DIR)/release/$(ENGINE)$(SUFFIX)

# The compiler runs in another folder, so it needs an absolute path.
absolute = $(if $(filter /%,$(firstword $(1)))$(findstring :,$(1)),,$(CURDIR)/)$(1)
export TABIYA_EVALFILE := $(if $(EVALFILE),$(call absolute,$(EVALFILE)))
export RUSTFLAGS := -C target-cpu=native $(RUSTFLAGS)

# Starting it once makes a damaged network fail the build.
.PHONY: engine
engine:
	$(CARGO) build --release --bin $(ENGINE) --features "$(FEATURES)" --target-dir "$(TARGET_DIR)"
	"$(PROGRAM)" quit
	cp "$(PROGRAM)" "$(EXE:%$(SUFFIX)=%)$(SUFFIX)"
