FROM python:3.12-slim

WORKDIR /app
COPY requirements.txt .
# For uploads in S3, build with --build-arg EXTRA="django-storages[s3]".
ARG EXTRA=""
RUN set -f && pip install --no-cache-dir --requirement requirements.txt $EXTRA
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --uid 1000 --create-home handoff \
    && install --directory --owner handoff --mode 700 /data /uploads /cache

USER handoff
WORKDIR /data
ENV HANDOFF_DATA_DIR=/data HANDOFF_CACHE_DIR=/cache PYTHONUNBUFFERED=1
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["handoff"]
CMD ["up", "--host", "0.0.0.0"]
