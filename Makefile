# Every target installs what it is missing. See the README.

APP := --package clawtray --package clawtray-cli
UI_SOURCES := $(shell find ui -path ui/dist -prune -o -type f -print)
NODE_MODULES := node_modules/.package-lock.json
UI := ui/dist/index.html

.PHONY: run demo test lint bench simulate package bindings release system-packages test-packages

run: release
	target/release/clawtray

demo: release
	cargo build --locked --release --package clawtray-standin
	scripts/demo.sh target/release

test: lint test-packages
	cargo test --locked --workspace
	npm test
	cargo build --locked --workspace
	npm run e2e

lint: system-packages $(UI)
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	npm run lint
	npm run check

# `make bench ONLY='window cli' SIZES=1000` runs a part.
bench: system-packages $(UI)
	scripts/install-packages.sh test bench
	cargo build --locked --release $(APP) --bins --example empty-app
	cargo build --locked --release --package clawtray-standin --package clawtray-floors
	CLAWTRAY_BIN_DIR=target/release npm run bench

simulate: system-packages
	cargo run --locked --release --package clawtray-sync-tests --bin simulate -- --seeds 100000

package: release
	scripts/package.sh

bindings: system-packages $(UI)
	UPDATE_BINDINGS=1 cargo test --package clawtray bindings

release: system-packages $(UI)
	cargo build --locked --release $(APP)

system-packages:
	scripts/check-tools.sh
	scripts/install-packages.sh

test-packages:
	scripts/install-packages.sh test

$(NODE_MODULES): package-lock.json
	npm ci --no-audit --no-fund

$(UI): $(NODE_MODULES) $(UI_SOURCES)
	npm run build
