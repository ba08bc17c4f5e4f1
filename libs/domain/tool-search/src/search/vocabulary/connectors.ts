import { setOf } from './terms.ts';

/** Services that people connect to agents. In a request to an agent these names hardly ever mean anything else. */
export const CONNECTORS = setOf(`
  slack discord telegram whatsapp mattermost rocketchat zulip hipchat webex googlechat microsoftteams msteams skype wechat dingtalk
  feishu lark viber imessage twilio vonage plivo messagebird sinch telnyx ringcentral aircall dialpad zoom googlemeet gotomeeting
  gmail outlook microsoftoutlook yahoomail yahoo protonmail fastmail zohomail icloud superhuman sendgrid mailgun postmark mailchimp
  mailjet mailerlite brevo sendinblue klaviyo convertkit activecampaign customerio sparkpost mandrill constantcontact braze iterable
  marketo onesignal pushover pusher beehiiv substack lemlist salesloft googlecalendar gcal microsoftcalendar applecalendar calendly
  calcom savvycal acuity doodle notion coda confluence evernote onenote obsidian logseq roam quip slite gitbook googledocs gdocs
  googlesheets gsheets googleslides googledrive gdrive googleforms googlekeep googletasks googlemaps googleanalytics googleads
  googlephotos googlecontacts googlecloud googletranslate microsoftword msword microsoftexcel excel powerpoint onedrive sharepoint
  dropbox egnyte nextcloud owncloud alfresco libreoffice jira atlassian linear asana trello clickup mondaycom basecamp wrike smartsheet
  todoist ticktick omnifocus youtrack redmine taiga pivotaltracker productboard airtable baserow nocodb seatable miro mural figma
  canva penpot zeplin invision lucidchart framer github gitlab bitbucket gitea gitee forgejo gerrit azuredevops mercurial subversion
  svn perforce git sourcegraph jenkins circleci travisci travis buildkite teamcity bitrise argocd sonarqube snyk codecov vercel netlify
  heroku flyio digitalocean linode vultr hetzner cloudflare fastly akamai aws azure gcp firebase supabase appwrite pocketbase
  planetscale neon turso upstash cockroachdb singlestore mongodb mongo dynamodb cassandra couchdb couchbase redis memcached postgres
  postgresql mysql mariadb sqlite mssql sqlserver oracle neo4j arangodb dgraph clickhouse snowflake bigquery redshift databricks duckdb
  motherduck athena trino tinybird influxdb elasticsearch opensearch solr algolia meilisearch typesense pinecone weaviate qdrant milvus
  chroma chromadb kafka rabbitmq sqs airflow dagster prefect dbt fivetran airbyte keboola docker podman kubernetes k8s openshift
  terraform pulumi ansible sentry rollbar bugsnag raygun honeybadger airbrake datadog newrelic dynatrace appdynamics splunk sumologic
  grafana kibana prometheus honeycomb logfire papertrail loggly zabbix nagios pagerduty opsgenie victorops statuspage incidentio
  servicenow freshservice freshdesk freshsales zendesk intercom helpscout gorgias kustomer salesforce hubspot pipedrive zoho attio
  insightly sugarcrm clearbit zoominfo rocketreach gong fireflies tldv stripe paypal braintree adyen mollie razorpay chargebee
  recurly zuora lemonsqueezy gumroad plaid venmo revolut brex quickbooks xero freshbooks netsuite holded expensify shopify woocommerce
  magento bigcommerce prestashop etsy ebay okta auth0 onelogin keycloak entra jumpcloud 1password bitwarden lastpass workday bamboohr
  rippling gusto deel personio greenhouse workable ashby docusign hellosign pandadoc signnow typeform jotform surveymonkey wordpress
  drupal webflow wix squarespace contentful strapi storyblok prismic directus hygraph posthog mixpanel amplitude matomo hotjar
  fullstory pendo launchdarkly statsig optimizely tableau looker metabase powerbi superset lightdash redash twitter linkedin facebook
  instagram tiktok pinterest snapchat reddit mastodon bluesky tumblr hootsuite typefully hackernews youtube vimeo twitch spotify
  soundcloud deezer applemusic elevenlabs deepgram assemblyai deepl huggingface midjourney langsmith langfuse zapier n8n ifttt
  playwright puppeteer selenium cypress browserbase browserstack firecrawl apify zenrows scrapingbee tavily exa serpapi serper
  perplexity duckduckgo bing baidu wikipedia arxiv pubmed coinbase binance kraken coingecko coinmarketcap etherscan alphavantage
  finnhub mapbox openweathermap accuweather homeassistant smartthings blender prisma eventbrite cloudinary firestore
  cosmosdb route53 cloudwatch s3 ec2 keynote`);

/** Services that are named by a word in everyday use. It takes the words around one to tell which is meant. */
export const EVERYDAY_CONNECTORS = setOf(`
  teams monday box drive word x sketch sanity render railway resend replicate square paddle front close copper crisp drift segment
  heap buffer medium ghost threads signal loom otter fathom shortcut height plane harvest lever breezy tally dart steel brave
  apollo outreach sage wave wise ramp mercury clerk unity maya bear things craft nomad vault plausible convex alpaca phoenix`);

/** Requests mostly use these names as the everyday word, even after "in" or "on". */
export const MOSTLY_EVERYDAY = setOf('monday front close threads things');

/** Other services host these databases and stores, and offer them as a part of their own. */
export const ENGINES = setOf('postgres postgresql mysql mariadb redis sqlite firestore s3');

/** People build with these brands and ask about them, so they count as topics and not as apps. */
export const TECHNOLOGIES = setOf(`
  javascript typescript python java kotlin swift rust golang ruby php perl scala elixir haskell lua html html5 css sass json yaml toml
  xml markdown graphql openapi swagger react reactnative angular vue vuejs svelte nextjs nuxt astro remix nodejs node deno bun npm pnpm
  yarn vite webpack eslint prettier jest vitest pytest tailwind tailwindcss bootstrap jquery lodash axios express fastify nestjs django
  flask fastapi rails laravel spring dotnet flutter electron pandas numpy pytorch tensorflow langchain linux ubuntu debian macos ios android
  windows chrome firefox safari nginx openssl curl bash latex rss svg jpeg webp bitcoin ethereum solana dogecoin polygon tether
  openai chatgpt claude anthropic google microsoft apple amazon meta nvidia tesla intel amd samsung sony netflix bluetooth`);

/** Each line holds the names of one app. A server under any of them answers to all. */
export const OTHER_NAMES = [
  'x twitter',
  'mongodb mongo',
  'postgresql postgres',
  'kubernetes k8s',
  'feishu lark',
  'chroma chromadb',
  'microsoftteams msteams teams',
  'microsoftword msword word',
  'microsoftexcel excel',
  'microsoftoutlook outlook',
  'googlecalendar gcal',
  'googledrive gdrive drive',
  'googledocs gdocs googledoc',
  'googlesheets gsheets googlesheet',
  'googletasks googletask',
  'googlecloud gcp',
  'mondaycom monday',
  'hackernews hn',
  'elasticsearch elastic',
  'openweathermap openweather',
].map((names) => names.split(' '));

/** Apps that a server of another name serves. */
export const SUITES: ReadonlyMap<string, readonly string[]> = new Map([
  ['atlassian', ['jira', 'confluence']],
  ['microsoftcalendar', ['outlook', 'outlookcalendar']],
  ['googleworkspace', ['gmail', 'googlecalendar', 'googledrive', 'googledocs', 'googlesheets']],
  ['microsoft365', ['outlook', 'onedrive', 'sharepoint', 'teams', 'excel']],
  ['supabase', ['postgres', 'postgresql']],
  ['neon', ['postgres', 'postgresql']],
  ['ultramsg', ['whatsapp']],
]);
