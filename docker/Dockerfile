# The command line, for use with the Neo4j server in compose.yaml. Build from the repository's root.
FROM python:3.12-slim

WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY stancegraph stancegraph
RUN pip install --no-cache-dir uv \
 && uv pip install --system --no-cache --compile-bytecode --torch-backend cpu --constraints constraints.txt .

ENV HOME=/tmp
WORKDIR /data
ENTRYPOINT ["stancegraph"]
