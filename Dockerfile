FROM node:22-bookworm-slim AS build
WORKDIR /build
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell chromium-sandbox fonts-liberation tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /build/package.json /opt/sitegraph/
COPY --from=build /build/node_modules /opt/sitegraph/node_modules
COPY --from=build /build/dist /opt/sitegraph/dist
COPY --from=build /build/sites /opt/sitegraph/sites
RUN ln -s /opt/sitegraph/dist/cli/main.js /usr/local/bin/sitegraph && install -d -o node -g node /app /app/.sitegraph

# Mount your site folders at /app/sites.
USER node
WORKDIR /app
VOLUME /app/.sitegraph
ENV SITEGRAPH_HOST=0.0.0.0
EXPOSE 4000
# tini reaps the processes that a crashed Chromium leaves behind.
ENTRYPOINT ["tini", "--", "sitegraph"]
CMD ["serve"]
