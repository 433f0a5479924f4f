-- Migration 0001_initial, written by etlgen. deploy.sql runs it, once. It is checksummed: do not edit it.

IF SCHEMA_ID(N'DV') IS NULL EXEC (N'CREATE SCHEMA [DV] AUTHORIZATION [dbo];');
IF SCHEMA_ID(N'E1') IS NULL EXEC (N'CREATE SCHEMA [E1] AUTHORIZATION [dbo];');
IF SCHEMA_ID(N'L1') IS NULL EXEC (N'CREATE SCHEMA [L1] AUTHORIZATION [dbo];');
IF SCHEMA_ID(N'L2') IS NULL EXEC (N'CREATE SCHEMA [L2] AUTHORIZATION [dbo];');
IF SCHEMA_ID(N'T1') IS NULL EXEC (N'CREATE SCHEMA [T1] AUTHORIZATION [dbo];');
IF SCHEMA_ID(N'T2') IS NULL EXEC (N'CREATE SCHEMA [T2] AUTHORIZATION [dbo];');
IF SCHEMA_ID(N'etl') IS NULL EXEC (N'CREATE SCHEMA [etl] AUTHORIZATION [dbo];');
GO

-- One row per source, target and vault table. Every deploy rewrites it.
CREATE TABLE [etl].[Catalog] (
    [TableName] nvarchar(150) NOT NULL,
    [Kind] nvarchar(20) NOT NULL,
    [Name] nvarchar(128) NOT NULL,
    [RunOrder] int NOT NULL,
    [HistoryTable] nvarchar(600) NOT NULL,
    [ReadsSensitive] bit NOT NULL,
    [Definition] varchar(32) NULL,
    [Format] nvarchar(10) NULL,
    [IsFull] bit NULL,
    [MaxDeletedPercent] decimal(9,6) NULL,
    [MaxRejectedPercent] decimal(9,6) NULL,
    [InputTable] nvarchar(600) NULL,
    [RejectedTable] nvarchar(600) NULL,
    [DocumentsOf] nvarchar(150) NULL,
    [DocumentTable] nvarchar(600) NULL,
    [Destination] nvarchar(1100) NULL,
    [DeletesLast] bit NULL,
    [MaxShrinkPercent] decimal(9,6) NULL,
    [TypedTable] nvarchar(600) NULL,
    [SkippedTable] nvarchar(600) NULL,
    [HashesTable] nvarchar(600) NULL,
    [WatchedColumns] nvarchar(max) NULL,
    [IsScoped] bit NULL,
    [IsAppended] bit NULL,
    [TimeZone] nvarchar(128) NULL,
    [ExpectEvery] int NULL,
    CONSTRAINT [PK_Catalog] PRIMARY KEY CLUSTERED ([TableName])
);
GO

-- The procedures that hold each table's own statements.
CREATE TABLE [etl].[CatalogStep] (
    [TableName] nvarchar(150) NOT NULL,
    [StepName] varchar(10) NOT NULL,
    [Step] int NULL,
    [ProcedureName] nvarchar(600) NOT NULL,
    CONSTRAINT [PK_CatalogStep] PRIMARY KEY CLUSTERED ([TableName], [StepName])
);
GO

-- Which table runs after which.
CREATE TABLE [etl].[CatalogDependency] (
    [TableName] nvarchar(150) NOT NULL,
    [DependsOn] nvarchar(150) NOT NULL,
    CONSTRAINT [PK_CatalogDependency] PRIMARY KEY CLUSTERED ([TableName], [DependsOn])
);
GO

-- One row per run of one table.
CREATE TABLE [etl].[JobInstance] (
    [JobInstanceId] bigint IDENTITY(1, 1) NOT NULL,
    [RunId] uniqueidentifier NULL,
    [TableName] nvarchar(150) NOT NULL,
    [Step] varchar(10) NOT NULL,
    [SourceName] nvarchar(150) NULL,
    [Status] varchar(10) NOT NULL,
    [StartedAt] datetime2(7) NOT NULL,
    [EndedAt] datetime2(7) NULL,
    [DeliveryId] bigint NULL,
    [IsFull] bit NULL,
    [AsOf] datetime2(7) NULL,
    [IsAccepted] bit NOT NULL,
    [IsRetry] bit NOT NULL CONSTRAINT [DF_JobInstance_IsRetry] DEFAULT (0),
    [IsReload] bit NOT NULL CONSTRAINT [DF_JobInstance_IsReload] DEFAULT (0),
    [UndoneFrom] bigint NULL,
    [RowsRead] int NOT NULL CONSTRAINT [DF_JobInstance_RowsRead] DEFAULT (0),
    [RowsFiltered] int NOT NULL CONSTRAINT [DF_JobInstance_RowsFiltered] DEFAULT (0),
    [RowsSkipped] int NOT NULL CONSTRAINT [DF_JobInstance_RowsSkipped] DEFAULT (0),
    [RowsRejected] int NOT NULL CONSTRAINT [DF_JobInstance_RowsRejected] DEFAULT (0),
    [RowsWaiting] int NOT NULL CONSTRAINT [DF_JobInstance_RowsWaiting] DEFAULT (0),
    [Warnings] int NOT NULL CONSTRAINT [DF_JobInstance_Warnings] DEFAULT (0),
    [RowsInserted] int NOT NULL CONSTRAINT [DF_JobInstance_RowsInserted] DEFAULT (0),
    [RowsUpdated] int NOT NULL CONSTRAINT [DF_JobInstance_RowsUpdated] DEFAULT (0),
    [RowsDeleted] int NOT NULL CONSTRAINT [DF_JobInstance_RowsDeleted] DEFAULT (0),
    [DeletesHeld] int NOT NULL CONSTRAINT [DF_JobInstance_DeletesHeld] DEFAULT (0),
    [RowsLoaded] int NOT NULL CONSTRAINT [DF_JobInstance_RowsLoaded] DEFAULT (0),
    [RowsRefused] int NOT NULL CONSTRAINT [DF_JobInstance_RowsRefused] DEFAULT (0),
    [DeletesDeferred] int NOT NULL CONSTRAINT [DF_JobInstance_DeletesDeferred] DEFAULT (0),
    [Message] nvarchar(max) NULL,
    [DatedAt] datetime2(7) NULL,
    [ErrorNumber] int NULL,
    [ErrorProcedure] nvarchar(300) NULL,
    [ErrorLine] int NULL,
    CONSTRAINT [PK_JobInstance] PRIMARY KEY CLUSTERED ([JobInstanceId])
);
CREATE NONCLUSTERED INDEX [IX_JobInstance_Table] ON [etl].[JobInstance] ([TableName], [JobInstanceId]);
CREATE NONCLUSTERED INDEX [IX_JobInstance_Run] ON [etl].[JobInstance] ([RunId], [TableName]);
CREATE NONCLUSTERED INDEX [IX_JobInstance_Running] ON [etl].[JobInstance] ([TableName], [Status])
    WHERE [Status] = 'running';
GO

-- One row per violation.
CREATE TABLE [etl].[Error] (
    [ErrorId] bigint IDENTITY(1, 1) NOT NULL,
    [JobInstanceId] bigint NOT NULL,
    [TableName] nvarchar(150) NOT NULL,
    [RowId] bigint NULL,
    [RowNumber] int NULL,
    [FileName] nvarchar(260) NULL,
    [KeyHash] binary(32) NULL,
    [BusinessKey] nvarchar(max) NULL,
    [ColumnName] nvarchar(max) NULL,
    [Value] nvarchar(max) NULL,
    [RuleName] nvarchar(128) NOT NULL,
    [Severity] varchar(7) NOT NULL,
    [Message] nvarchar(max) NOT NULL,
    CONSTRAINT [PK_Error] PRIMARY KEY CLUSTERED ([JobInstanceId], [ErrorId])
);
GO

-- One row per delivery. A run processes one whose State is pending or refused.
CREATE TABLE [etl].[Delivery] (
    [DeliveryId] bigint IDENTITY(1, 1) NOT NULL,
    [TableName] nvarchar(150) NOT NULL,
    [FileName] nvarchar(max) NULL,
    [FileHash] binary(32) NULL,
    [IsFull] bit NOT NULL,
    [IsShredded] bit NOT NULL,
    [RowsDelivered] int NULL,
    [FirstRowId] bigint NULL,
    [State] varchar(10) NOT NULL,
    [StartedAt] datetime2(7) NOT NULL,
    [EndedAt] datetime2(7) NULL,
    [JobInstanceId] bigint NULL,
    [Footer] nvarchar(max) NULL,
    [Objection] nvarchar(max) NULL,
    [Files] nvarchar(max) NULL,
    [AsOf] datetime2(7) NULL,
    [DatedAt] datetime2(7) NULL,
    [IsLate] bit NOT NULL CONSTRAINT [DF_Delivery_IsLate] DEFAULT (0),
    [IsAccepted] bit NOT NULL CONSTRAINT [DF_Delivery_IsAccepted] DEFAULT (0),
    [LastVersionBefore] bigint NULL,
    [AsOfBefore] datetime2(7) NULL,
    [RowsOverwritten] int NOT NULL CONSTRAINT [DF_Delivery_RowsOverwritten] DEFAULT (0),
    [RowsAmended] int NOT NULL CONSTRAINT [DF_Delivery_RowsAmended] DEFAULT (0),
    [Watermark] sql_variant NULL,
    [WatermarkDefinition] varchar(32) NULL,
    CONSTRAINT [PK_Delivery] PRIMARY KEY CLUSTERED ([TableName], [DeliveryId])
);
GO

-- One row per scope of a full delivery.
CREATE TABLE [etl].[DeliveredScope] (
    [TableName] nvarchar(150) NOT NULL,
    [ScopeHash] binary(32) NOT NULL,
    [JobInstanceId] bigint NOT NULL,
    [DatedAt] datetime2(7) NULL,
    [AsOf] datetime2(7) NOT NULL,
    [DeliveredAt] datetime2(7) NOT NULL,
    CONSTRAINT [PK_DeliveredScope] PRIMARY KEY CLUSTERED ([ScopeHash], [TableName], [JobInstanceId])
);
CREATE NONCLUSTERED INDEX [IX_DeliveredScope_Job] ON [etl].[DeliveredScope] ([JobInstanceId]);
GO

-- The state of each table that is kept from one job to the next.
CREATE TABLE [etl].[TableState] (
    [TableName] nvarchar(150) NOT NULL,
    [LastJobInstanceId] bigint NOT NULL,
    [LastAsOf] datetime2(7) NULL,
    [RowsWaiting] int NOT NULL,
    [StagedStep] int NOT NULL,
    [StagedJobInstanceId] bigint NULL,
    [StagedDefinition] varchar(32) NULL,
    [Destination] nvarchar(1100) NULL,
    [ExtractedBy] bigint NULL,
    [Since] bigint NULL,
    [SinceDefinition] varchar(32) NULL,
    [ChangedBy] bigint NULL,
    [RemappedBy] bigint NULL,
    [LoadedColumns] nvarchar(max) NULL,
    [FingerprintOf] varchar(32) NULL,
    [ScopeDefinition] varchar(32) NULL,
    [UndoneFrom] bigint NULL,
    [SeenInputs] nvarchar(max) NULL,
    CONSTRAINT [PK_TableState] PRIMARY KEY CLUSTERED ([TableName])
);
GO

-- The rows of one run, as delivered.
-- Declared in sources.toml
CREATE TABLE [E1].[Customer] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [No] nvarchar(max) NULL,
    [Name] nvarchar(max) NULL,
    [City] nvarchar(max) NULL,
    [Limit] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in sources.toml
CREATE TABLE [T1].[Customer] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [No_E1] nvarchar(max) NULL,
    [No] int NULL,
    [Name_E1] nvarchar(max) NULL,
    [Name] nvarchar(20) NULL,
    [City_E1] nvarchar(max) NULL,
    [City] nvarchar(20) NULL,
    [Limit_E1] nvarchar(max) NULL,
    [Limit] decimal(9,2) NULL
);
CREATE NONCLUSTERED INDEX [IX_Customer_Row] ON [T1].[Customer] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in sources.toml
CREATE TABLE [T1].[Customer_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Customer_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in sources.toml
CREATE TABLE [T1].[Customer_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in sources.toml
CREATE TABLE [T1].[Customer_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Customer_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [No] nvarchar(max) NULL,
    [Name] nvarchar(max) NULL,
    [City] nvarchar(max) NULL,
    [Limit] nvarchar(max) NULL,
    CONSTRAINT [PK_Customer_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Customer_Rejected_Job] ON [T1].[Customer_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Customer_Rejected_State] ON [T1].[Customer_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Customer_Rejected_Key] ON [T1].[Customer_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in sources.toml
CREATE TABLE [T2].[Customer] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_Supersedes] bigint NULL,
    [No] int NOT NULL,
    [Name] nvarchar(20) NULL,
    [City] nvarchar(20) NULL,
    [Limit] decimal(9,2) NULL,
    CONSTRAINT [PK_Customer] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Customer_Open] ON [T2].[Customer] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Customer_Raw] ON [T2].[Customer] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
CREATE NONCLUSTERED INDEX [IX_Customer_Job] ON [T2].[Customer] ([_JobInstanceId]);
GO

-- The rows of one run, as delivered.
-- Declared in sources.toml
CREATE TABLE [E1].[Invoice] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [No] sql_variant NULL,
    [Amount] sql_variant NULL,
    [ChangedAt] sql_variant NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in sources.toml
CREATE TABLE [T1].[Invoice] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [No_E1] nvarchar(max) NULL,
    [No] int NULL,
    [Amount_E1] nvarchar(max) NULL,
    [Amount] int NULL,
    [ChangedAt_E1] nvarchar(max) NULL,
    [ChangedAt] datetime2(3) NULL
);
CREATE NONCLUSTERED INDEX [IX_Invoice_Row] ON [T1].[Invoice] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in sources.toml
CREATE TABLE [T1].[Invoice_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Invoice_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The hashes of the copied rows that the watermark's overlap will read again.
-- Declared in sources.toml
CREATE TABLE [T1].[Invoice_Overlap] (
    [_RowHash] binary(32) NOT NULL,
    [_DeliveryId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    CONSTRAINT [PK_Invoice_Overlap] PRIMARY KEY CLUSTERED ([_RowHash], [_DeliveryId], [_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in sources.toml
CREATE TABLE [T1].[Invoice_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in sources.toml
CREATE TABLE [T1].[Invoice_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Invoice_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [No] nvarchar(max) NULL,
    [Amount] nvarchar(max) NULL,
    [ChangedAt] nvarchar(max) NULL,
    CONSTRAINT [PK_Invoice_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Invoice_Rejected_Job] ON [T1].[Invoice_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Invoice_Rejected_State] ON [T1].[Invoice_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Invoice_Rejected_Key] ON [T1].[Invoice_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in sources.toml
CREATE TABLE [T2].[Invoice] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_Supersedes] bigint NULL,
    [No] int NOT NULL,
    [Amount] int NULL,
    [ChangedAt] datetime2(3) NULL,
    CONSTRAINT [PK_Invoice] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Invoice_Open] ON [T2].[Invoice] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Invoice_Raw] ON [T2].[Invoice] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
GO

-- The rows of one run, as delivered.
-- Declared in sources.toml
CREATE TABLE [E1].[Member] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [Id] nvarchar(max) NULL,
    [Op] nvarchar(max) NULL,
    [ChangedAt] nvarchar(max) NULL,
    [Points] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in sources.toml
CREATE TABLE [T1].[Member] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [Id_E1] nvarchar(max) NULL,
    [Id] int NULL,
    [Op_E1] nvarchar(max) NULL,
    [Op] char(1) NULL,
    [ChangedAt_E1] nvarchar(max) NULL,
    [ChangedAt] datetime2(3) NULL,
    [Points_E1] nvarchar(max) NULL,
    [Points] int NULL
);
CREATE NONCLUSTERED INDEX [IX_Member_Row] ON [T1].[Member] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in sources.toml
CREATE TABLE [T1].[Member_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Member_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in sources.toml
CREATE TABLE [T1].[Member_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in sources.toml
CREATE TABLE [T1].[Member_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Member_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [Id] nvarchar(max) NULL,
    [Op] nvarchar(max) NULL,
    [ChangedAt] nvarchar(max) NULL,
    [Points] nvarchar(max) NULL,
    CONSTRAINT [PK_Member_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Member_Rejected_Job] ON [T1].[Member_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Member_Rejected_State] ON [T1].[Member_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Member_Rejected_Key] ON [T1].[Member_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in sources.toml
CREATE TABLE [T2].[Member] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_Supersedes] bigint NULL,
    [Id] int NOT NULL,
    [Op] char(1) NULL,
    [ChangedAt] datetime2(3) NULL,
    [Points] int NULL,
    CONSTRAINT [PK_Member] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Member_Open] ON [T2].[Member] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Member_Raw] ON [T2].[Member] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
CREATE NONCLUSTERED INDEX [IX_Member_Key] ON [T2].[Member] ([_KeyHash]);
GO

-- The rows of one run, as delivered.
-- Declared in sources.toml
CREATE TABLE [E1].[Payment] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [Purpose] nvarchar(max) NULL,
    [Amount] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in sources.toml
CREATE TABLE [T1].[Payment] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [Purpose_E1] nvarchar(max) NULL,
    [Purpose] nvarchar(20) NULL,
    [Amount_E1] nvarchar(max) NULL,
    [Amount] int NULL
);
CREATE NONCLUSTERED INDEX [IX_Payment_Row] ON [T1].[Payment] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in sources.toml
CREATE TABLE [T1].[Payment_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Payment_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in sources.toml
CREATE TABLE [T1].[Payment_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in sources.toml
CREATE TABLE [T1].[Payment_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Payment_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [Purpose] nvarchar(max) NULL,
    [Amount] nvarchar(max) NULL,
    CONSTRAINT [PK_Payment_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Payment_Rejected_Job] ON [T1].[Payment_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Payment_Rejected_State] ON [T1].[Payment_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Payment_Rejected_Key] ON [T1].[Payment_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in sources.toml
CREATE TABLE [T2].[Payment] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_Supersedes] bigint NULL,
    [Purpose] nvarchar(20) NULL,
    [Amount] int NULL,
    CONSTRAINT [PK_Payment] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Payment_Open] ON [T2].[Payment] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Payment_Raw] ON [T2].[Payment] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
CREATE NONCLUSTERED INDEX [IX_Payment_Values] ON [T2].[Payment] ([_RowHash])
    INCLUDE ([_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
GO

-- The rows of one run, as delivered.
-- Declared in sources.toml
CREATE TABLE [E1].[Product] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [Sku] nvarchar(max) NULL,
    [Price] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in sources.toml
CREATE TABLE [T1].[Product] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [Sku_E1] nvarchar(max) NULL,
    [Sku] nvarchar(9) NULL,
    [Price_E1] nvarchar(max) NULL,
    [Price] int NULL
);
CREATE NONCLUSTERED INDEX [IX_Product_Row] ON [T1].[Product] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in sources.toml
CREATE TABLE [T1].[Product_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Product_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in sources.toml
CREATE TABLE [T1].[Product_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in sources.toml
CREATE TABLE [T1].[Product_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Product_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [Sku] nvarchar(max) NULL,
    [Price] nvarchar(max) NULL,
    CONSTRAINT [PK_Product_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Product_Rejected_Job] ON [T1].[Product_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Product_Rejected_State] ON [T1].[Product_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Product_Rejected_Key] ON [T1].[Product_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in sources.toml
CREATE TABLE [T2].[Product] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_Supersedes] bigint NULL,
    [Sku] nvarchar(9) NOT NULL,
    [Price] int NULL,
    CONSTRAINT [PK_Product] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Product_Open] ON [T2].[Product] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Product_Raw] ON [T2].[Product] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
GO

-- The rows of one run, as delivered.
-- Declared in sources.toml
CREATE TABLE [E1].[Sale] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [No] nvarchar(max) NULL,
    [Buyer] nvarchar(max) NULL,
    [SoldOn] nvarchar(max) NULL,
    [Amount] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in sources.toml
CREATE TABLE [T1].[Sale] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [No_E1] nvarchar(max) NULL,
    [No] int NULL,
    [Buyer_E1] nvarchar(max) NULL,
    [Buyer] int NULL,
    [SoldOn_E1] nvarchar(max) NULL,
    [SoldOn] date NULL,
    [Amount_E1] nvarchar(max) NULL,
    [Amount] decimal(9,2) NULL
);
CREATE NONCLUSTERED INDEX [IX_Sale_Row] ON [T1].[Sale] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in sources.toml
CREATE TABLE [T1].[Sale_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Sale_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in sources.toml
CREATE TABLE [T1].[Sale_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in sources.toml
CREATE TABLE [T1].[Sale_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Sale_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [No] nvarchar(max) NULL,
    [Buyer] nvarchar(max) NULL,
    [SoldOn] nvarchar(max) NULL,
    [Amount] nvarchar(max) NULL,
    CONSTRAINT [PK_Sale_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Sale_Rejected_Job] ON [T1].[Sale_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Sale_Rejected_State] ON [T1].[Sale_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Sale_Rejected_Key] ON [T1].[Sale_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in sources.toml
CREATE TABLE [T2].[Sale] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_Supersedes] bigint NULL,
    [No] int NOT NULL,
    [Buyer] int NULL,
    [SoldOn] date NULL,
    [Amount] decimal(9,2) NULL,
    CONSTRAINT [PK_Sale] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Sale_Open] ON [T2].[Sale] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Sale_Raw] ON [T2].[Sale] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
CREATE NONCLUSTERED INDEX [IX_Sale_Job] ON [T2].[Sale] ([_JobInstanceId]);
GO

-- The rows of one run, as delivered.
-- Declared in sources.toml
CREATE TABLE [E1].[Stock] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [Branch] nvarchar(max) NULL,
    [Article] nvarchar(max) NULL,
    [Count] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in sources.toml
CREATE TABLE [T1].[Stock] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [Branch_E1] nvarchar(max) NULL,
    [Branch] char(2) NULL,
    [Article_E1] nvarchar(max) NULL,
    [Article] int NULL,
    [Count_E1] nvarchar(max) NULL,
    [Count] int NULL
);
CREATE NONCLUSTERED INDEX [IX_Stock_Row] ON [T1].[Stock] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in sources.toml
CREATE TABLE [T1].[Stock_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Stock_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in sources.toml
CREATE TABLE [T1].[Stock_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in sources.toml
CREATE TABLE [T1].[Stock_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Stock_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [_ScopeHash] binary(32) NULL,
    [Branch] nvarchar(max) NULL,
    [Article] nvarchar(max) NULL,
    [Count] nvarchar(max) NULL,
    CONSTRAINT [PK_Stock_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Stock_Rejected_Job] ON [T1].[Stock_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Stock_Rejected_State] ON [T1].[Stock_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Stock_Rejected_Key] ON [T1].[Stock_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in sources.toml
CREATE TABLE [T2].[Stock] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_Supersedes] bigint NULL,
    [_ScopeHash] binary(32) NULL,
    [Branch] char(2) NOT NULL,
    [Article] int NOT NULL,
    [Count] int NULL,
    CONSTRAINT [PK_Stock] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Stock_Open] ON [T2].[Stock] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Stock_Raw] ON [T2].[Stock] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
CREATE NONCLUSTERED INDEX [IX_Stock_Scope] ON [T2].[Stock] ([_ScopeHash])
    INCLUDE ([_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
GO

-- The rows of one run, as delivered.
-- Declared in sources.toml
CREATE TABLE [E1].[Visit] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [Page] nvarchar(max) NULL,
    [Seconds] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in sources.toml
CREATE TABLE [T1].[Visit] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [Page_E1] nvarchar(max) NULL,
    [Page] nvarchar(20) NULL,
    [Seconds_E1] nvarchar(max) NULL,
    [Seconds] int NULL
);
CREATE NONCLUSTERED INDEX [IX_Visit_Row] ON [T1].[Visit] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in sources.toml
CREATE TABLE [T1].[Visit_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Visit_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in sources.toml
CREATE TABLE [T1].[Visit_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in sources.toml
CREATE TABLE [T1].[Visit_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Visit_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [Page] nvarchar(max) NULL,
    [Seconds] nvarchar(max) NULL,
    CONSTRAINT [PK_Visit_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Visit_Rejected_Job] ON [T1].[Visit_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Visit_Rejected_State] ON [T1].[Visit_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Visit_Rejected_Key] ON [T1].[Visit_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in sources.toml
CREATE TABLE [T2].[Visit] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_Supersedes] bigint NULL,
    [Page] nvarchar(20) NULL,
    [Seconds] int NULL,
    CONSTRAINT [PK_Visit] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Visit_Open] ON [T2].[Visit] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Visit_Raw] ON [T2].[Visit] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
GO

-- The rows of one run, as delivered.
-- Declared in targets.toml
CREATE TABLE [L1].[DimCustomer_Input] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [No] nvarchar(max) NULL,
    [Name] nvarchar(max) NULL,
    [City] nvarchar(max) NULL,
    [ValidFrom] nvarchar(max) NULL,
    [IsGone] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in targets.toml
CREATE TABLE [L1].[DimCustomer] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [No_E1] nvarchar(max) NULL,
    [No] int NULL,
    [Name_E1] nvarchar(max) NULL,
    [Name] nvarchar(20) NULL,
    [City_E1] nvarchar(max) NULL,
    [City] nvarchar(20) NULL,
    [ValidFrom_E1] nvarchar(max) NULL,
    [ValidFrom] datetime2(7) NULL,
    [IsGone_E1] nvarchar(max) NULL,
    [IsGone] bit NULL
);
CREATE NONCLUSTERED INDEX [IX_DimCustomer_Row] ON [L1].[DimCustomer] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in targets.toml
CREATE TABLE [L1].[DimCustomer_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_DimCustomer_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in targets.toml
CREATE TABLE [L1].[DimCustomer_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in targets.toml
CREATE TABLE [L1].[DimCustomer_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_DimCustomer_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [No] nvarchar(max) NULL,
    [Name] nvarchar(max) NULL,
    [City] nvarchar(max) NULL,
    [ValidFrom] nvarchar(max) NULL,
    [IsGone] nvarchar(max) NULL,
    CONSTRAINT [PK_DimCustomer_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_DimCustomer_Rejected_Job] ON [L1].[DimCustomer_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_DimCustomer_Rejected_State] ON [L1].[DimCustomer_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_DimCustomer_Rejected_Key] ON [L1].[DimCustomer_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in targets.toml
CREATE TABLE [L2].[DimCustomer] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ToLoad] bit NOT NULL,
    [No] int NOT NULL,
    [Name] nvarchar(20) NULL,
    [City] nvarchar(20) NULL,
    [ValidFrom] datetime2(7) NULL,
    [IsGone] bit NULL,
    CONSTRAINT [PK_DimCustomer] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_DimCustomer_Open] ON [L2].[DimCustomer] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_DimCustomer_Raw] ON [L2].[DimCustomer] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
CREATE NONCLUSTERED INDEX [IX_DimCustomer_Job] ON [L2].[DimCustomer] ([_JobInstanceId]);
CREATE NONCLUSTERED INDEX [IX_DimCustomer_ToLoad] ON [L2].[DimCustomer] ([_IsDeleted], [_VersionId])
    INCLUDE ([_ToLoad])
    WHERE [_ToLoad] = 1;
CREATE NONCLUSTERED INDEX [IX_DimCustomer_Key] ON [L2].[DimCustomer] ([_KeyHash]);
GO

-- The row of [dbo].[DimCustomer] that belongs to each version.
-- Declared in targets.toml
CREATE TABLE [L2].[DimCustomer_Loaded] (
    [_KeyHash] binary(32) NOT NULL,
    [No] int NOT NULL,
    [CustomerKey] bigint NULL,
    [_Fingerprint] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL CONSTRAINT [DF_DimCustomer_Loaded__ValidFrom] DEFAULT ('00010101'),
    [_ValidTill] datetime2(7) NULL,
    [_VersionId] bigint NULL,
    CONSTRAINT [PK_DimCustomer_Loaded] PRIMARY KEY CLUSTERED ([_KeyHash], [_ValidFrom])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_DimCustomer_Loaded_Identity] ON [L2].[DimCustomer_Loaded] ([CustomerKey])
    WHERE [CustomerKey] IS NOT NULL;
GO

-- The rows of one run, as delivered.
-- Declared in targets.toml
CREATE TABLE [L1].[FactSale_Input] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [No] nvarchar(max) NULL,
    [SoldOn] nvarchar(max) NULL,
    [CustomerKey] nvarchar(max) NULL,
    [Amount] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in targets.toml
CREATE TABLE [L1].[FactSale] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [No_E1] nvarchar(max) NULL,
    [No] int NULL,
    [SoldOn_E1] nvarchar(max) NULL,
    [SoldOn] date NULL,
    [CustomerKey_E1] nvarchar(max) NULL,
    [CustomerKey_Key] binary(32) NULL,
    [CustomerKey_Matches] int NULL,
    [CustomerKey_Found] nvarchar(max) NULL,
    [CustomerKey] int NULL,
    [Amount_E1] nvarchar(max) NULL,
    [Amount] decimal(6,2) NULL
);
CREATE NONCLUSTERED INDEX [IX_FactSale_Row] ON [L1].[FactSale] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in targets.toml
CREATE TABLE [L1].[FactSale_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_FactSale_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in targets.toml
CREATE TABLE [L1].[FactSale_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in targets.toml
CREATE TABLE [L1].[FactSale_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_FactSale_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [No] nvarchar(max) NULL,
    [SoldOn] nvarchar(max) NULL,
    [CustomerKey] nvarchar(max) NULL,
    [Amount] nvarchar(max) NULL,
    CONSTRAINT [PK_FactSale_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_FactSale_Rejected_Job] ON [L1].[FactSale_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_FactSale_Rejected_State] ON [L1].[FactSale_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_FactSale_Rejected_Key] ON [L1].[FactSale_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in targets.toml
CREATE TABLE [L2].[FactSale] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ToLoad] bit NOT NULL,
    [No] int NOT NULL,
    [SoldOn] date NULL,
    [CustomerKey] int NULL,
    [Amount] decimal(6,2) NULL,
    [CustomerKey_Matches] int NULL,
    [CustomerKey_Key] binary(32) NULL,
    [_ResolvedBy] bigint NULL,
    CONSTRAINT [PK_FactSale] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_FactSale_Open] ON [L2].[FactSale] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_FactSale_Raw] ON [L2].[FactSale] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
CREATE NONCLUSTERED INDEX [IX_FactSale_ToLoad] ON [L2].[FactSale] ([_IsDeleted], [_VersionId])
    INCLUDE ([_ToLoad])
    WHERE [_ToLoad] = 1;
CREATE NONCLUSTERED INDEX [IX_FactSale_Unresolved_CustomerKey] ON [L2].[FactSale] ([CustomerKey_Matches])
    INCLUDE ([_IsDeleted], [_ValidTill])
    WHERE [CustomerKey_Matches] = 0 AND [CustomerKey_Key] IS NOT NULL AND [_IsDeleted] = 0 AND [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_FactSale_Parent_CustomerKey] ON [L2].[FactSale] ([CustomerKey_Key], [SoldOn]);
GO

-- The row of [dbo].[FactSale] that belongs to each key.
-- Declared in targets.toml
CREATE TABLE [L2].[FactSale_Loaded] (
    [_KeyHash] binary(32) NOT NULL,
    [No] int NOT NULL,
    CONSTRAINT [PK_FactSale_Loaded] PRIMARY KEY CLUSTERED ([_KeyHash])
);
GO

-- The rows of one run, as delivered.
-- Declared in targets.toml
CREATE TABLE [L1].[Mailing_Input] (
    [_RowId] bigint IDENTITY(1, 1) NOT NULL,
    [_RetryOf] bigint NULL,
    [_Corrects] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [No] nvarchar(max) NULL,
    [RegionId] nvarchar(max) NULL
);
GO

-- The rows of one run, each value as delivered and as typed.
-- Declared in targets.toml
CREATE TABLE [L1].[Mailing] (
    [_RowId] bigint NOT NULL,
    [_RetryOf] bigint NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ErrorCount] int NULL,
    [_IsDeleted] bit NULL,
    [_MatchHash] binary(32) NULL,
    [_RawHash] binary(32) NULL,
    [No_E1] nvarchar(max) NULL,
    [No] int NULL,
    [RegionId_E1] nvarchar(max) NULL,
    [RegionId_Matches] int NULL,
    [RegionId_Found] nvarchar(max) NULL,
    [RegionId] int NULL
);
CREATE NONCLUSTERED INDEX [IX_Mailing_Row] ON [L1].[Mailing] ([_RowId]);
GO

-- The hashes of the clean rows of one run.
-- Declared in targets.toml
CREATE TABLE [L1].[Mailing_Hashes] (
    [_RowId] bigint NOT NULL,
    [_KeyHash] binary(32) NULL,
    [_RowHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Mailing_Hashes] PRIMARY KEY CLUSTERED ([_RowId])
);
GO

-- The rows of one run that skip_unchanged passed over, with their live versions.
-- Declared in targets.toml
CREATE TABLE [L1].[Mailing_Skipped] (
    [_RowId] bigint NOT NULL,
    [_VersionId] bigint NOT NULL
);
GO

-- Rejected rows as delivered. etl.Error has their reasons, by job and row.
-- Declared in targets.toml
CREATE TABLE [L1].[Mailing_Rejected] (
    [_RejectedId] bigint IDENTITY(1, 1) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_RowId] bigint NOT NULL,
    [_RowNumber] int NULL,
    [_File] nvarchar(260) NULL,
    [_Faults] nvarchar(max) NULL,
    [_KeyHash] binary(32) NULL,
    [_IsWaiting] bit NOT NULL,
    [_State] varchar(10) NOT NULL CONSTRAINT [DF_Mailing_Rejected__State] DEFAULT ('open'),
    [_ClosedBy] bigint NULL,
    [_DeliveredBy] bigint NULL,
    [_Replaces] bigint NULL,
    [_TextHash] binary(32) NULL,
    [_ReasonChecksum] bigint NULL,
    [No] nvarchar(max) NULL,
    [RegionId] nvarchar(max) NULL,
    CONSTRAINT [PK_Mailing_Rejected] PRIMARY KEY CLUSTERED ([_RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Mailing_Rejected_Job] ON [L1].[Mailing_Rejected] ([_JobInstanceId], [_RowId]);
CREATE NONCLUSTERED INDEX [IX_Mailing_Rejected_State] ON [L1].[Mailing_Rejected] ([_State]);
CREATE NONCLUSTERED INDEX [IX_Mailing_Rejected_Key] ON [L1].[Mailing_Rejected] ([_KeyHash]);
GO

-- The history of the rows without errors.
-- Declared in targets.toml
CREATE TABLE [L2].[Mailing] (
    [_VersionId] bigint IDENTITY(1, 1) NOT NULL,
    [_KeyHash] binary(32) NOT NULL,
    [_RowHash] binary(32) NOT NULL,
    [_RawHash] binary(32) NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_IsDeleted] bit NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_ToLoad] bit NOT NULL,
    [No] int NOT NULL,
    [RegionId] int NULL,
    CONSTRAINT [PK_Mailing] PRIMARY KEY CLUSTERED ([_VersionId])
);
CREATE UNIQUE NONCLUSTERED INDEX [UX_Mailing_Open] ON [L2].[Mailing] ([_KeyHash])
    INCLUDE ([_RowHash], [_IsDeleted], [_ValidTill])
    WHERE [_ValidTill] IS NULL;
CREATE NONCLUSTERED INDEX [IX_Mailing_Raw] ON [L2].[Mailing] ([_RawHash])
    WHERE [_RawHash] IS NOT NULL;
CREATE NONCLUSTERED INDEX [IX_Mailing_ToLoad] ON [L2].[Mailing] ([_IsDeleted], [_VersionId])
    INCLUDE ([_ToLoad])
    WHERE [_ToLoad] = 1;
GO

-- How far each part of the vault has read each of its sources.
CREATE TABLE [etl].[Watermark] (
    [TableName] nvarchar(150) NOT NULL,
    [SourceName] nvarchar(150) NOT NULL,
    [SourceJobInstanceId] bigint NOT NULL,
    [Mapping] varchar(16) NOT NULL,
    [JobInstanceId] bigint NOT NULL,
    CONSTRAINT [PK_Watermark] PRIMARY KEY CLUSTERED ([TableName], [SourceName])
);
GO

-- Each step of a watermark, by which an undo finds the loads that it affects.
CREATE TABLE [etl].[WatermarkMove] (
    [TableName] nvarchar(150) NOT NULL,
    [SourceName] nvarchar(150) NOT NULL,
    [JobInstanceId] bigint NOT NULL,
    [After] bigint NOT NULL,
    [Reached] bigint NOT NULL,
    CONSTRAINT [PK_WatermarkMove] PRIMARY KEY CLUSTERED ([TableName], [SourceName], [JobInstanceId])
);
GO

-- A hub: one row per business key.
-- Declared in vault.toml
CREATE TABLE [DV].[Hub_Customer] (
    [_KeyHash] binary(32) NOT NULL,
    [_LoadDate] datetime2(7) NOT NULL,
    [_RecordSource] nvarchar(150) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_KeyPrefix] nvarchar(50) NULL,
    [No] int NULL,
    CONSTRAINT [PK_Hub_Customer] PRIMARY KEY CLUSTERED ([_KeyHash])
);
CREATE NONCLUSTERED INDEX [IX_Hub_Customer_Job] ON [DV].[Hub_Customer] ([_JobInstanceId])
    INCLUDE ([_LoadDate]);
GO

-- A hub: one row per business key.
-- Declared in vault.toml
CREATE TABLE [DV].[Hub_Sale] (
    [_KeyHash] binary(32) NOT NULL,
    [_LoadDate] datetime2(7) NOT NULL,
    [_RecordSource] nvarchar(150) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_KeyPrefix] nvarchar(50) NULL,
    [No] int NULL,
    CONSTRAINT [PK_Hub_Sale] PRIMARY KEY CLUSTERED ([_KeyHash])
);
GO

-- A link: one row per combination of keys.
-- Declared in vault.toml
CREATE TABLE [DV].[Link_Bought] (
    [_KeyHash] binary(32) NOT NULL,
    [_LoadDate] datetime2(7) NOT NULL,
    [_RecordSource] nvarchar(150) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    -- DV.Hub_Customer
    [Buyer_KeyHash] binary(32) NOT NULL,
    -- DV.Hub_Sale
    [Sale_KeyHash] binary(32) NOT NULL,
    CONSTRAINT [PK_Link_Bought] PRIMARY KEY CLUSTERED ([_KeyHash])
);
CREATE NONCLUSTERED INDEX [IX_Link_Bought_Buyer_KeyHash] ON [DV].[Link_Bought] ([Buyer_KeyHash]);
CREATE NONCLUSTERED INDEX [IX_Link_Bought_Sale_KeyHash] ON [DV].[Link_Bought] ([Sale_KeyHash]);
GO

-- A satellite of DV.Hub_Customer: one row per change.
-- Declared in vault.toml
CREATE TABLE [DV].[Sat_Customer] (
    [_KeyHash] binary(32) NOT NULL,
    [_LoadDate] datetime2(7) NOT NULL,
    [_RecordSource] nvarchar(150) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_HashDiff] binary(32) NOT NULL,
    [_IsDeleted] bit NOT NULL,
    [Name] nvarchar(20) NULL,
    [City] nvarchar(20) NULL,
    CONSTRAINT [PK_Sat_Customer] PRIMARY KEY CLUSTERED ([_KeyHash], [_LoadDate])
);
CREATE NONCLUSTERED INDEX [IX_Sat_Customer_Job] ON [DV].[Sat_Customer] ([_JobInstanceId])
    INCLUDE ([_LoadDate]);
GO

-- A satellite of DV.Link_Bought: one row per change.
-- Declared in vault.toml
CREATE TABLE [DV].[Sat_Sale] (
    [_KeyHash] binary(32) NOT NULL,
    [_LoadDate] datetime2(7) NOT NULL,
    [_RecordSource] nvarchar(150) NOT NULL,
    [_JobInstanceId] bigint NOT NULL,
    [_HashDiff] binary(32) NOT NULL,
    [_IsDeleted] bit NOT NULL,
    [_DriverHash] binary(32) NULL,
    [Amount] decimal(9,2) NULL,
    CONSTRAINT [PK_Sat_Sale] PRIMARY KEY CLUSTERED ([_KeyHash], [_LoadDate])
);
CREATE NONCLUSTERED INDEX [IX_Sat_Sale_Driver] ON [DV].[Sat_Sale] ([_DriverHash], [_LoadDate]);
GO

-- The satellite rows of each key of DV.Hub_Customer, by period.
-- Declared in vault.toml
CREATE TABLE [DV].[Pit_Customer] (
    [_KeyHash] binary(32) NOT NULL,
    [_ValidFrom] datetime2(7) NOT NULL,
    [_ValidTill] datetime2(7) NULL,
    [_JobInstanceId] bigint NOT NULL,
    [Customer_KeyHash] binary(32) NULL,
    [Customer_LoadDate] datetime2(7) NULL,
    CONSTRAINT [PK_Pit_Customer] PRIMARY KEY CLUSTERED ([_KeyHash], [_ValidFrom])
);
GO

-- One row per mapping of a source to a vault table. Every deploy rewrites it.
CREATE TABLE [etl].[CatalogMapping] (
    [TableName] nvarchar(150) NOT NULL,
    [MappingNo] int NOT NULL,
    [SourceName] nvarchar(150) NOT NULL,
    [ParentName] nvarchar(150) NULL,
    CONSTRAINT [PK_CatalogMapping] PRIMARY KEY CLUSTERED ([TableName], [MappingNo])
);
GO

-- The columns of each mapping. KeyPosition is 0 outside the key.
CREATE TABLE [etl].[CatalogMappingColumn] (
    [TableName] nvarchar(150) NOT NULL,
    [MappingNo] int NOT NULL,
    [KeyPosition] int NOT NULL,
    [ColumnName] nvarchar(128) NOT NULL,
    [SourceColumn] nvarchar(128) NOT NULL,
    [SourceType] nvarchar(30) NOT NULL,
    [IsSensitive] bit NOT NULL,
    [HubName] nvarchar(150) NULL,
    [KeyPrefix] nvarchar(50) NULL,
    [IsDrivingKey] bit NOT NULL,
    [IsChildKey] bit NOT NULL CONSTRAINT [DF_CatalogMappingColumn_IsChildKey] DEFAULT (0),
    CONSTRAINT [PK_CatalogMappingColumn] PRIMARY KEY CLUSTERED ([TableName], [MappingNo], [KeyPosition], [ColumnName])
);
GO

-- For etl.ForgetKey: each source whose own key has ever been mapped to a hub.
CREATE TABLE [etl].[HubKeySource] (
    [TableName] nvarchar(150) NOT NULL,
    [SourceName] nvarchar(150) NOT NULL,
    [KeyPrefix] nvarchar(50) NOT NULL,
    CONSTRAINT [PK_HubKeySource] PRIMARY KEY CLUSTERED ([TableName], [SourceName], [KeyPrefix])
);
GO
