export { ClusterError, type ClusterErrorCode } from './errors/cluster-error.ts';
export { type ClusterState, inspectCluster } from './inspect-cluster.ts';
export { lockFolder } from './lock-folder.ts';
export { startCluster, type Cluster, type ClusterOptions } from './start-cluster.ts';
