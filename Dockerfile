FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/labeljury UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies get a layer of their own, which a change to the code leaves cached.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra ask --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra ask --no-editable

FROM python:3.11-slim-bookworm
# A new volume takes its owner and mode from this folder.
RUN useradd --uid 10001 --user-group --create-home labeljury \
    && install --directory --owner labeljury --group labeljury --mode 700 /data
COPY --from=build /opt/labeljury /opt/labeljury
ENV PATH=/opt/labeljury/bin:$PATH LABELJURY_DATA_DIR=/data PYTHONUNBUFFERED=1
USER labeljury
WORKDIR /home/labeljury
VOLUME /data
EXPOSE 8000
CMD ["labeljury", "serve", "--host", "0.0.0.0"]
