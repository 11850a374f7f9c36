# Build from the repository's root: docker build --file deploy/Dockerfile .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /app \
    && /app/bin/pip install --no-cache-dir --constraint /source/requirements.txt "/source[s3]"

FROM python:3.11-slim
RUN useradd --create-home --uid 1000 conference && install --directory --owner conference --mode 700 /data
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH PYTHONUNBUFFERED=1 AUTOCONFERENCE_DATA_DIR=/data
USER conference
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["autoconference", "serve", "--host", "0.0.0.0", "--port", "8000"]
