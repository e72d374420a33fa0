"""Makes the release files that are not wheels: an MCPB bundle for one platform, and the registry's server.json."""

import argparse
import hashlib
import json
import tomllib
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
VERSION: str = tomllib.loads((HERE.parent / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
MANIFEST = (HERE / "manifest.json").read_text("utf-8")


def bundle(binary: Path, platform: str, into: Path) -> None:
    """`platform` is an operating system as MCPB names it and a processor, such as darwin-arm64."""
    manifest = json.loads(MANIFEST)
    manifest["version"] = VERSION
    manifest["compatibility"] = {"platforms": [platform.split("-")[0]]}
    manifest["server"]["entry_point"] = binary.name
    manifest["server"]["mcp_config"]["command"] = "${__dirname}/" + binary.name
    with zipfile.ZipFile(into / f"sourcebook-{platform}.mcpb", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", json.dumps(manifest, indent=2))
        archive.write(binary, binary.name)
        archive.write(HERE.parent / "LICENSE", "LICENSE")


def server_json(repository: str, into: Path) -> None:
    """Lists every bundle in `into` as a file of this version's release in the GitHub `repository`."""
    packages = [
        {
            "registryType": "mcpb",
            "identifier": f"https://github.com/{repository}/releases/download/v{VERSION}/{path.name}",
            "fileSha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "transport": {"type": "stdio"},
        }
        for path in sorted(into.glob("*.mcpb"))
    ]
    if not packages:
        raise SystemExit(f"{into} holds no bundle")
    server = {
        "$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
        "name": f"io.github.{repository}",
        "description": json.loads(MANIFEST)["description"],
        "version": VERSION,
        "repository": {"url": f"https://github.com/{repository}", "source": "github"},
        "packages": packages,
    }
    (into / "server.json").write_text(json.dumps(server, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=Path("dist"))
    parser.add_argument("--bundle", nargs=2, metavar=("BINARY", "PLATFORM"))
    parser.add_argument("--server-json", metavar="OWNER/REPOSITORY")
    arguments = parser.parse_args()
    arguments.into.mkdir(parents=True, exist_ok=True)
    if arguments.bundle:
        bundle(Path(arguments.bundle[0]), arguments.bundle[1], arguments.into)
    if arguments.server_json:
        server_json(arguments.server_json, arguments.into)


if __name__ == "__main__":
    main()
