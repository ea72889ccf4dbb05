FROM python:3.13-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir '.[redis,scrapyd]'
# An installed meta_crawler would shadow the eggs deployed to Scrapyd. It moves beside its command,
# the one program that will find it there.
RUN mkdir /opt/meta_crawler \
    && mv /opt/venv/bin/meta-crawler /opt/venv/lib/python*/site-packages/meta_crawler* /opt/meta_crawler

FROM python:3.13-slim
COPY --from=build /opt /opt
COPY scrapyd.conf /etc/scrapyd/scrapyd.conf
RUN echo 'bind_address = 0.0.0.0' >> /etc/scrapyd/scrapyd.conf \
    && useradd --uid 1000 --create-home crawler \
    && install -d -o crawler /data
ENV PATH=/opt/meta_crawler:/opt/venv/bin:$PATH
USER 1000
WORKDIR /data
EXPOSE 6800
CMD ["scrapyd", "--pidfile="]
